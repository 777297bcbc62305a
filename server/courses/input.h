/* What a request asks for, as one JSON object whether a script or a form sent it, so that the API
 * and the pages share every check. */
#pragma once

#include "server/http/request.h"

#define TITLE_LIMIT 200

/* An API request's body, or its query's "user" if it has none; or else the form's fields. */
bool input_read(const struct request *request, cJSON **out, struct error *err);

/* The form's fields, trimmed, as strings. */
cJSON *input_from_form(const struct form *form);

/* Refuses what is not an object, and a member that is not among `keys`, which ends with NULL. */
bool input_check_keys(const cJSON *input, const char *const *keys, struct error *err);

/* Whether the member is there, and neither null nor "". */
bool input_has(const cJSON *input, const char *key);

bool input_title(const cJSON *input, const char **out, struct error *err);

/* A number from 0 to `maximum`, or a string that holds one. Leaves *number if there is none.
 * `what` names it in the error. */
bool input_number(const cJSON *input, const char *key, const char *what, double maximum,
                  double *number, struct error *err);

/* The index of the member among `names`, which ends with NULL: `fallback` if the input has no such
 * member, and -1 if it is none of them. */
int input_choice(const cJSON *input, const char *key, const char *const *names, int fallback);

/* The account that the member "user" names. */
bool input_user(struct request *request, const cJSON *input, struct user *out, struct error *err);

/* The one strict door to cJSON: parse, look up, add strings and print only through here. */
#pragma once

#include "base/error.h"

#include <cJSON.h>
#include <stddef.h>
#include <stdint.h>

/* Refuses, as ERROR_INPUT, what cJSON lets through: invalid UTF-8, NUL, raw control characters in
 * strings, trailing text, duplicate keys and deep nesting. */
bool json_parse(const char *bytes, size_t length, cJSON **out, struct error *err);

/* The same for a request that may be long only in its strings. Parsed, a list of digits takes forty
 * times its length. */
bool json_parse_small(const char *bytes, size_t length, cJSON **out, struct error *err);

/* One line of JSON, the caller's to free. */
char *json_print(const cJSON *value);

/* Look-ups are case-sensitive, and accept a NULL object. A missing or mistyped member gives NULL
 * or the fallback. */
const cJSON *json_member(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key, const char *fallback);
double json_number(const cJSON *object, const char *key, double fallback);
int64_t json_integer(const cJSON *object, const char *key); /* or 0 */
bool json_is_true(const cJSON *object, const char *key);

/* The place of the member's string among `names`, which end with NULL. */
unsigned json_choice(const cJSON *object, const char *key, const char *const *names,
                     unsigned fallback);

/* A missing or mistyped member counts as "". */
bool json_string_is(const cJSON *object, const char *key, const char *string);

/* The string, repaired to valid UTF-8. NULL is added as null. */
cJSON *json_create_string(const char *string);
void json_add_string(cJSON *object, const char *key, const char *string);

/* A number, or for what JSON cannot hold the string "nan", "inf" or "-inf". */
cJSON *json_create_number(double number);
void json_add_number(cJSON *object, const char *key, double number);

/* Adds the number, or null if it is not known. */
void json_add_number_if(cJSON *object, const char *key, bool known, double number);

/* Adds the number, or null in place of 0: for an id or a place that there may not be. */
void json_add_nonzero(cJSON *object, const char *key, int64_t number);

/* Takes the value and adds it. NULL is added as null. */
void json_add(cJSON *object, const char *key, cJSON *value);

/* Adds an item that the caller owns, and sets the caller's pointer to NULL. */
void json_move_into(cJSON *object, const char *key, cJSON **item);

/* Appends an empty object to the array and returns it. */
cJSON *json_append_object(cJSON *array);

void json_cleanup(cJSON **value);

#define AUTO_JSON __attribute__((cleanup(json_cleanup)))

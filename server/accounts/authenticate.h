/* Whatever can be guessed at or flooded, behind its throttle. A refusal is 429 with Retry-After. */
#pragma once

#include "server/http/request.h"

/* Gives nobody for a wrong password, an unknown name and an account with no password, which are
 * alike in the time that they take and in how they are throttled. */
bool authenticate_password(struct request *request, const char *name, const char *password,
                           struct user *out, struct error *err);

/* As authenticate_password, but nobody is a 401. */
bool authenticate_sign_in(struct request *request, const char *name, const char *password,
                          struct user *out, struct error *err);

/* Checks the join code, if one is needed, and counts one sign-up against the client's address. */
bool authenticate_sign_up(struct request *request, const char *code, struct error *err);

/* What requests do, told to the log and the metrics. Of what a client sent, only the
 * names of existing accounts get through: a path, a query or a body may hold a secret. */
#pragma once

#include "base/error.h"

struct request;

/* Counts the request, and logs it if it failed or could change something. `failure` may be NULL. */
void event_answered(const struct request *request, double seconds, const struct error *failure);

/* Logs something that the request did to the account named `account`, which is "" if there is no
 * such account. `key` and `value` are one more field. */
void event_account(const struct request *request, const char *event, const char *account,
                   const char *key, const char *value);

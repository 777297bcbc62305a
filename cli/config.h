/* The file of --config: a YAML mapping from the names of `judge serve`'s options to their values.
 */
#pragma once

#include "cli/invocation.h"

#define CONFIG_OPTIONS                                                                           \
    (WITH(DATA) | WITH(LISTEN) | WITH(PROBLEMS) | WITH(DEVICE) | WITH(WORKERS) | WITH(SIGN_UP) | \
     WITH(JOIN_CODE) | WITH(USER_HEADER) | WITH(TRUSTED_PROXY) | WITH(USER_QUEUE) |              \
     WITH(USER_HOURLY) | WITH(TLS_CERT) | WITH(TLS_KEY) | WITH(LOG_FORMAT))

/* Adds the file's settings, if there is a file, for the options that were not typed. Its paths are
 * relative to itself. Errors name the line. */
bool config_apply(struct invocation *invocation, struct error *err);

/* --data or its default; the caller's to free. */
char *config_data_folder(const struct invocation *invocation);

/* The file of --config: a YAML mapping from the names of `judge serve`'s options to their values.
 */
#pragma once

#include "cli/command/invocation.h"

/* Those that `judge worker` has too. It passes over the others, so one file can serve both. */
#define WORKER_OPTIONS                                                                           \
    (WITH(DEVICE) | WITH(WORKERS) | WITH(WORKER_TIMEOUT) | WITH(NATS) | WITH(NATS_CREDENTIALS) | \
     WITH(NATS_CA) | WITH(NATS_CERT) | WITH(NATS_KEY) | WITH(LOG_FORMAT))

#define CONFIG_OPTIONS                                                              \
    (WORKER_OPTIONS | WITH(DATA) | WITH(LISTEN) | WITH(PROBLEMS) | WITH(SIGN_UP) |  \
     WITH(JOIN_CODE) | WITH(USER_HEADER) | WITH(TRUSTED_PROXY) | WITH(USER_QUEUE) | \
     WITH(USER_HOURLY) | WITH(TLS_CERT) | WITH(TLS_KEY))

/* Adds the file's settings, if there is a file, for the options that were not typed. Its paths are
 * relative to itself. Errors name the line. */
bool config_apply(struct invocation *invocation, struct error *err);

/* --data or its default; the caller's to free. */
char *config_data_folder(const struct invocation *invocation);

/* The state of the server, as GET /api/status gives it. Every query goes by an index of unfinished
 * or failed work, so none grows with the submissions that are stored. */
#pragma once

#include "server/http/request.h"

/* Adds "version", "queues", "workers", "background" and "storage". */
bool status_add_figures(const struct site *site, cJSON *status, struct error *err);

/* Adds the submissions that are "next_up", and the latest "judge_errors". */
bool status_add_lists(const struct site *site, cJSON *status, struct error *err);

/* How many of the status's workers have that device and are in that state. */
int status_count_workers(const cJSON *status, const char *device, const char *state);

/* What the API and the pages both read for a request. docs/leaderboards.md has the JSON. */
#pragma once

#include "server/http/request.h"

/* The name of the device that the query's `device` asks for; by default the server's own. */
const char *resource_device(const struct request *request);

/* The model that the query's `model` asks for; by default the present one. "" for a GPU. */
const char *resource_model(const struct request *request, const char *device);

/* The query's `offset`, or 0. */
bool resource_offset(const struct request *request, int64_t *out, struct error *err);

/* The board of the route's problem, by the query's `device`, `model`, `version` and `offset`, with
 * only what its "privacy" lets the user see. */
bool resource_leaderboard(struct request *request, int64_t limit, cJSON **out, struct error *err);

/* The next two leave in the request's library only the problems that count. */

/* The overall ranking, by the query's `device`, `model` and `offset`. */
bool resource_ranking(struct request *request, int64_t limit, cJSON **out, struct error *err);

/* The route's user, on the query's `device` and `model`. */
bool resource_profile(struct request *request, cJSON **out, struct error *err);

/* The caller's attempts from the query's `before` back. `problem` is NULL or "" for them all. */
bool resource_history(struct request *request, const char *problem, int64_t limit, cJSON **out,
                      struct error *err);

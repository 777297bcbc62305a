/* What the API and the pages both do to manage problems. docs/managing.md has the JSON. */
#pragma once

#include "server/http/request.h"

/* Every problem that is on offer or has a revision, with where it comes from. */
bool resource_library(struct request *request, cJSON **out, struct error *err);

/* `id` is as the request spells it. */
bool resource_revision(struct request *request, const char *id, cJSON **out, struct error *err);

/* Stores {"id", "yaml", "reference", "par", "samples"} and queues its check. No path in it is ever
 * opened. A problem that cannot be parsed is an ERROR_INPUT, and is not stored. One that is
 * assigned in a course which the user does not manage is a 403, unless they pushed what is on
 * offer. */
bool resource_push(struct request *request, const cJSON *sent, int64_t *revision,
                   struct error *err);

/* Takes back all that was pushed under the route's id; a 403 if it is so assigned, whoever pushed
 * it. */
bool resource_withdraw(struct request *request, struct error *err);

/* How many problems' latest revisions have been refused. */
bool resource_count_refused(struct request *request, int *out, struct error *err);

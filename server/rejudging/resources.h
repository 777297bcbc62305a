/* What the API and the pages both do with rejudges. docs/managing.md has the JSON. */
#pragma once

#include "server/http/request.h"

#define LISTED_REJUDGES 50
#define LISTED_CHANGES 200

/* Starts what `wanted` names, by one of "problem", "user", "assignment" and "model". */
bool resource_rejudge_start(struct request *request, const cJSON *wanted, int64_t *id,
                            struct error *err);

/* The latest that are the user's to see, without their "changes". */
bool resource_rejudges(struct request *request, cJSON **out, struct error *err);

/* The id in the route, of a rejudge that the user may read and end. Any other is a 404. */
bool resource_rejudge_id(struct request *request, int64_t *out, struct error *err);

/* With its "changes" from the query's `offset`, and the offset of the "next" of them. */
bool resource_rejudge(struct request *request, int64_t id, cJSON **out, struct error *err);

enum rejudge_ending {
    REJUDGE_APPLY,
    REJUDGE_DISCARD,
};

/* Ends the route's rejudge, and gives its id. */
bool resource_rejudge_end(struct request *request, enum rejudge_ending ending, int64_t *id,
                          struct error *err);

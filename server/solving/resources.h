/* What the API and the pages both do: finding the thing that a request names, under one set of
 * rules and statuses. */
#pragma once

#include "server/http/request.h"
#include "server/solving/submission_state.h"

/* When the query's `wait` is over, for activity_wait. */
bool resource_deadline(const struct request *request, double *out, struct error *err);

bool resource_problem(struct request *request, const char *id, const struct problem **out,
                      struct error *err);

/* A submission, for its owner and the staff only. */
bool resource_find_submission(struct request *request, int64_t id, struct submission **out,
                              struct error *err);

/* The same, with its standing and its progress. `moment` is for activity_wait. */
bool resource_submission_state(struct request *request, int64_t id, struct submission_state *out,
                               struct moment *moment, struct error *err);

/* Whether the request's user may see this user's sources and results. */
bool resource_may_see(const struct request *request, const char *owner);

/* The submission's id in the route. */
bool resource_submission_id(struct request *request, int64_t *out, struct error *err);

struct upload {
    const char *problem;
    const char *file_name; /* may be NULL */
    const char *bytes;
    size_t length;
    const struct sizes *run; /* as a job's; NULL for a ranked submission */
    const char *request_key; /* may be NULL */
    const char *device;      /* for registry_find_device; NULL or empty for the usual one */
    bool wants_sass;
};

/* Checks the upload and queues it; it is on disk when this returns. */
bool resource_submit(struct request *request, const struct upload *upload, int64_t *id,
                     struct error *err);

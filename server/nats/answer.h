/* What a worker on another machine says has come of a job. docs/workers.md has the message. */
#pragma once

#include "runner/worker/pool.h"

struct answer {
    const char *ticket;
    const char *device;
    struct job_attempt attempt; /* its result is the holder's to free */
};

/* All but the result, which is also what the log says of it. */
cJSON *answer_summary(const struct answer *answer);

/* The message, in at most `limit` bytes. A result that is too large first loses its bulky parts,
 * and then becomes a judge_error. */
char *answer_print(const struct answer *answer, const struct device *device, size_t limit);

/* Borrows from JSON that may hold anything; false if that is no answer. A result that cannot be
 * read counts as the worker's death. */
bool answer_from_json(const cJSON *json, struct answer *out);

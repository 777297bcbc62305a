/* What workers do when no job is waiting, once after each start and each change to a problem. They
 * compile its reference and grade its par, as the driver or the toolkit may have changed, and they
 * grade the baselines of speed tiers. Each preparation is short, because a job that arrives must
 * wait for it. */
#pragma once

#include "runner/job/job.h"
#include "server/store/problem_set.h"

/* What tickets and the log call one. */
#define PREPARATION_NAME "chore"

/* Remembers which have been taken. Threads may share it. */
struct preparations;

struct preparations *preparations_create(void);
void preparations_free(struct preparations *preparations);

/* Each is false if none is left, and its job borrows from the snapshot. The first takes only a par
 * or a reference that speed tiers are waiting for, and the second only the rest. */
bool preparations_take_baseline(struct preparations *preparations, struct store *store,
                                const char *device, const struct snapshot *snapshot,
                                struct job *out);
bool preparations_take(struct preparations *preparations, const char *device,
                       const struct snapshot *snapshot, struct job *out);

/* Lets one that was taken, and not done, be taken again. */
void preparations_return(struct preparations *preparations, const char *device,
                         const struct job *job);

/* A par or a reference that has failed is an ERROR_INPUT. */
bool preparation_finish(struct store *store, const struct job *job, const struct result *result,
                        struct error *err);

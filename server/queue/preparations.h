/* What workers do when no job is waiting, once after each start and each change to a problem:
 * compile its reference and grade its par, as the driver or the toolkit may have changed; and
 * grade what speed tiers are relative to. Each is short, because a job that arrives must wait
 * for it. */
#pragma once

#include "runner/job/job.h"
#include "server/store/problem_set.h"

/* Remembers which have been taken. Threads may share it. */
struct chores;

struct chores *chores_create(void);
void chores_free(struct chores *chores);

/* Each is false if none is left, and its job borrows from the snapshot. The first takes only a par
 * or a reference that speed tiers are waiting for, and the second only the rest. */
bool chores_take_yardstick(struct chores *chores, struct store *store, const char *device,
                           const struct snapshot *snapshot, struct job *out);
bool chores_take(struct chores *chores, const char *device, const struct snapshot *snapshot,
                 struct job *out);

/* Lets one that was taken, and not done, be taken again. */
void chores_return(struct chores *chores, const char *device, const struct job *job);

/* A par or a reference that has failed is an ERROR_INPUT. */
bool chore_finish(struct store *store, const struct job *job, const cJSON *result,
                  struct error *err);

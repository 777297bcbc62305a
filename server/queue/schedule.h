/* Decides what a free worker does next. In order:
 *
 *     1. the check of a changed problem, which holds the change back
 *     2. a submission, each user's in turn
 *     3. the check of a problem that is on offer already
 *     4. a par or a reference that speed tiers are waiting for; applying a rejudge may need it
 *     5. a submission that is being rejudged
 *     6. any other preparation (see preparations.h)
 *
 * Checks go to the usual device, and a rejudged submission to its own while that is on offer.
 * Any number of threads may take tasks. */
#pragma once

#include "server/queue/registry.h"
#include "server/queue/task.h"

/* Takes the next task for a worker with that device; NULL if there is nothing to do. */
bool schedule_next(const struct task_context *context, struct registry *registry,
                   const struct device *device, struct task **out, struct error *err);

/* Takes the task that had this name before a restart; NULL unless it is waiting. More may follow
 * the name, after a dot. */
bool schedule_resume(const struct task_context *context, const char *name,
                     const struct device *device, struct task **out, struct error *err);

/* `judge problem check`: grades a problem's reference, and then tests the problem's tests. */
#pragma once

#include "runner/core/result.h"
#include "runner/grading/process_set.h"
#include "runner/job/job.h"

/* The reference's result, with its `check`. `emulator` serves when
 * `processes` is a GPU's. Both are left cleared. */
struct result *audit_run(struct process_set *processes, struct process_set *emulator,
                         const struct job *job, struct progress_listener listener);

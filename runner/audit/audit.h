/* `judge problem check`: grades a problem's reference, and then tests the problem's tests. */
#pragma once

#include "runner/core/result.h"
#include "runner/grading/crew.h"
#include "runner/job/job.h"

/* The reference's result, with its `check`. `emulator` serves when
 * `crew` is a GPU's. Both are left cleared. */
struct result *audit_run(struct crew *crew, struct crew *emulator, const struct job *job,
                         struct progress_listener listener);

/* Tells a solution that fails its problem when it solves the one that is easily taken for it. */
#pragma once

#include "runner/grading/grading.h"

/* Tries the source on the small cases of the job's sibling, if that could explain the outcome. True
 * if it passes them, and the result now says so. The caller follows it with process_set_clear. */
bool sibling_add_hint(struct process_set *processes, const struct job *job,
                      struct progress_listener listener, const struct grading_outcome *outcome);

/* Tells a solution that fails its problem when it solves the one that is easily taken for it. */
#pragma once

#include "runner/grading/match.h"

/* Tries the source on the small cases of the job's sibling, if that could explain the outcome. True
 * if it passes them, and the result now says so. The caller follows it with crew_clear. */
bool sibling_add_hint(struct crew *crew, const struct job *job, struct progress_listener listener,
                      const struct match_outcome *outcome);

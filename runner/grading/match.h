/* One grading on one device: compiles, seats the crew, and plays the rounds. */
#pragma once

#include "runner/grading/crew.h"
#include "runner/job.h"

struct match_outcome {
    cJSON *result;
    enum fault_kind fault;
    const struct problem_case *failed_case; /* or NULL */
};

/* The caller follows it with crew_clear, which the result need not wait for. */
struct match_outcome match_run(struct crew *crew, const struct job *job,
                               struct progress_listener listener);

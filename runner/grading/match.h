/* One grading on one device: compiles, seats the crew, and plays the rounds. */
#pragma once

#include "runner/core/result.h"
#include "runner/grading/crew.h"
#include "runner/job/job.h"

/* How a failure's message ends: with the cause, or else with advice. Both may be empty. */
struct failure_words {
    bool is_traced; /* to a line, so that a guess from the values would only mislead */
    char cause[120];
    char advice[300];
};

struct match_outcome {
    struct result *result;
    enum fault_kind fault;
    const struct problem_case *failed_case; /* or NULL */
    struct failure_words words;
};

/* The caller follows it with crew_clear, which the result need not wait for. */
struct match_outcome match_run(struct crew *crew, const struct job *job,
                               struct progress_listener listener);

/* One grading on one device: compiles, prepares the processes, and runs the rounds. */
#pragma once

#include "runner/core/result.h"
#include "runner/grading/process_set.h"
#include "runner/job/job.h"

/* How a failure's message ends: with the cause, or else with advice. Both may be empty. */
struct failure_words {
    bool is_traced; /* to a line, so that a guess from the values would only mislead */
    char cause[120];
    char advice[300];
};

struct grading_outcome {
    struct result *result;
    enum fault_kind fault;
    const struct problem_case *failed_case; /* or NULL */
    struct failure_words words;
};

/* The caller follows it with process_set_clear, which the result need not wait for. */
struct grading_outcome grading_run(struct process_set *processes, const struct job *job,
                                   struct progress_listener listener);

/* One grading on one device: sets up its processes, plays its rounds, and takes them down. */
#pragma once

#include "runner/compile/compile.h"
#include "runner/job.h"
#include "runner/problem/spec.h"

struct match_outcome {
    cJSON *result;
    enum fault_kind fault;
    const struct problem_case *failed_case; /* or NULL */
};

struct match_outcome match_run(struct compiler *compiler, const struct job *job,
                               struct progress_listener listener);

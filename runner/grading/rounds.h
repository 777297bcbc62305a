/* Takes a running submission through a problem's cases, and then times it. */
#pragma once

#include "runner/grading/grading.h"
#include "runner/grading/reference.h"
#include "runner/grading/result_builder.h"
#include "runner/job/job.h"

struct timed_size {
    const struct problem_case *size; /* NULL until a GPU has timed one */
    double median_us;
    double call_seconds; /* of its last round, with the host code that is not timed */
};

struct kept_forecast {
    struct forecast forecast;
    double host_us;
};

struct grading {
    const struct problem *problem;
    const struct device *device;
    struct progress_listener listener;
    struct process_set *processes;
    struct reference reference;
    struct result_builder builder;
    struct executable programs[SIDE_COUNT];
    double *steps;  /* by case: those of its round, once it has passed; otherwise 0 */
    bool throttled; /* the card, at the end of the last round */
    struct timed_size last_timed;
    struct kept_forecast **forecasts;       /* by case: of the emulator's ranked sizes, or NULL */
    const struct problem_case *last_ranked; /* whose work the submission's executor has kept */
    bool has_planned;                       /* so the submission must be started afresh */
    const struct problem_case *failed_case;
    double varied_steps; /* that variations have taken */
    struct failure_words words;
    char *context; /* where a fault happened, for builder_finish */
};

/* One call of solve on fresh inputs, checked in full. */
struct round {
    const struct problem_case *test_case;
    bool is_first;       /* of its case: the reference is checked, and printed output is kept */
    uint64_t step_limit; /* for each call on the emulator, the reference's too; 0 for the usual */
    enum variation variation;
    const struct problem_case *target; /* at which the emulator models its work; or NULL */

    /* round_run sets these. */
    bool was_called; /* or else the judge or the reference failed first */
    struct call_outcome outcome;
    struct mismatch mismatch;
    double steps; /* that both sides took on the emulator; at least 1 */
    bool has_insights;
    struct insights insights;

    const char *situation; /* in which it failed, if that took a variation */
};

/* Adds nothing to the result, so that the caller may still abandon the round. */
bool round_run(struct grading *grading, struct round *round, struct fault *fault);

/* Tries the variations of the round that was run last, and adds it to the result. `fault` is as
 * round_run left it. Gives whether the round has passed. */
bool round_finish(struct grading *grading, struct round *round, struct fault *fault);

/* Forgets the fault of a round that is abandoned, and starts the submission afresh so that others
 * can follow; the reference too, if it was that which failed. The buffers keep their contents. */
bool grading_restart(struct grading *grading, struct fault *fault);

bool grading_has_hidden_cases(const struct grading *grading);

/* The hidden cases are run last, so that what a guest saw in them cannot show in a later round. */
enum case_group {
    CASES_OPEN,
    CASES_RANKED,
    CASES_HIDDEN,
};

/* Stops at the first round that fails. */
bool grading_run_cases(struct grading *grading, enum case_group group, struct fault *fault);

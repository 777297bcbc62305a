/* Takes a running submission through a problem's cases, and then times it. */
#pragma once

#include "runner/grading/crew.h"
#include "runner/grading/result.h"
#include "runner/job.h"

/* A reference is trusted to end, and a tight limit is meant for submissions. */
#define REFERENCE_SECONDS 60.0

struct match {
    const struct problem *problem;
    const struct device *device;
    struct progress_listener listener;
    struct crew *crew;
    struct result result;
    bool throttled; /* the card, at the end of the last round */
    const struct problem_case *failed_case;
    char *context; /* where a fault happened, for result_finish */
};

void match_report(const struct match *match, const char *stage, const char *case_name, int done,
                  int total);

/* The cases, and the ranked sizes. Each stops at the first round that fails. */
bool match_test(struct match *match, struct fault *fault);
bool match_time(struct match *match, struct fault *fault);

/* Rewords a fault of the reference's as the judge's own. */
bool fail_reference(const struct problem *problem, struct fault *fault);

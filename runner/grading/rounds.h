/* Takes a running submission through a problem's cases, and then times it. */
#pragma once

#include "runner/grading/reference.h"
#include "runner/grading/result.h"
#include "runner/job.h"

struct match {
    const struct problem *problem;
    const struct device *device;
    struct progress_listener listener;
    struct crew *crew;
    struct reference reference;
    struct result result;
    bool throttled; /* the card, at the end of the last round */
    const struct problem_case *failed_case;
    char *context; /* where a fault happened, for result_finish */
};

void match_report(const struct match *match, const char *stage, const char *case_name, int done,
                  int total);

/* The open cases, the ranked sizes and the hidden cases. Each stops at the first round that fails.
 * The hidden cases come last, so that what a guest saw in them cannot show in a later round. */
bool match_test(struct match *match, struct fault *fault);
bool match_time(struct match *match, struct fault *fault);
bool match_test_hidden(struct match *match, struct fault *fault);

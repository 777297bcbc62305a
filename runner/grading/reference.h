/* The reference's part in a round: making the inputs, answering, and judging the other answer. */
#pragma once

#include "runner/grading/process_set.h"

/* A reference is trusted to end, and a tight limit is meant for submissions. */
#define REFERENCE_SECONDS 60.0

struct reference {
    struct process_set *processes;
    const struct problem *problem;

    /* The problem's author is told of its faults as they are. To others they are the judge's. */
    bool for_author;
};

/* Gives both sides fresh inputs. */
bool reference_fill(const struct reference *reference, const struct problem_case *test_case,
                    struct fault *fault);

/* Does that, and runs the reference on its own side. `checked` also looks at what that wrote. */
bool reference_answer(const struct reference *reference, const struct problem_case *test_case,
                      bool checked, struct fault *fault);

/* As referee_check, and then asks the problem's checker, if it has one. */
bool reference_judge(const struct reference *reference, const struct problem_case *test_case,
                     struct mismatch *mismatch, bool *throttled, struct fault *fault);

/* Rewords a fault of the reference's. `test_case` is NULL before there is one. */
bool fail_reference(const struct reference *reference, const struct problem_case *test_case,
                    enum routine routine, struct fault *fault);

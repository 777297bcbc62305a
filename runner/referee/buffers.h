/* Inside the referee's process: the two sides' buffers, and what is done with them each round. */
#pragma once

#include "runner/problem/layout.h"
#include "runner/referee/engine.h"
#include "runner/referee/referee.h"

struct buffers {
    const struct problem *problem;
    const struct engine *engine;
    uint64_t bases[SIDE_COUNT];
};

/* NaN, like the poison, but different for each buffer, so that copying one guard over another
 * shows. */
static inline uint32_t guard_pattern(size_t parameter)
{
    return 0xffe1ffc0U + (uint32_t)parameter;
}

bool buffers_fill(const struct buffers *buffers, const struct problem_case *test_case,
                  struct error *err);

/* Makes the submission's buffers a copy of the reference's. */
bool buffers_copy_inputs(const struct buffers *buffers, const struct problem_case *test_case,
                         struct error *err);

/* False is a failure of the engine. What they find wrong is left in `finding`. */
bool buffers_check_reference(const struct buffers *buffers, const struct problem_case *test_case,
                             struct fault *finding, struct error *err);
bool buffers_check(const struct buffers *buffers, const struct problem_case *test_case,
                   struct mismatch *mismatch, struct fault *finding, struct error *err);

bool buffers_read_complaint(const struct buffers *buffers, const struct problem_case *test_case,
                            struct fault *finding, struct error *err);

/* Fills in the map of a wrong output, if it has two or more dimensions and is not vast. */
bool buffers_draw_map(const struct engine *engine, const uint64_t addresses[SIDE_COUNT],
                      const struct argument *buffer, const struct compare_task *task,
                      struct mismatch *mismatch, struct error *err);

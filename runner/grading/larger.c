#include "runner/grading/larger.h"

#include "runner/emulator/emulator.h"
#include "runner/grading/stand_in.h"
#include "runner/problem/layout.h"

#include <stdio.h>

/* For all the larger cases together, by their estimates. A call that takes more is abandoned. */
#define ALLOWED_STEPS EMULATOR_STEPS_PER_SECOND

/* For a case that goes beyond no new limit, and so is unlikely to show anything new. */
#define TRIFLING_STEPS (ALLOWED_STEPS / 20.0)

/* Below this many elements, a case leaves a fixed grid partly idle and so overstates what an
 * element costs: by three to five times in a softmax. An estimate from such a case is halved. */
#define FEW_ELEMENTS 32768

/* For the referee to draw, copy and compare an element. */
#define STEPS_PER_ELEMENT 12

/* Where code that is right for small sizes tends to break: the threads of a block, and the blocks
 * along a grid's y or z. The second is also the end of 16 bits, and past most fixed grids. */
static const uint64_t size_limits[] = {1024, 65535};

static double handling_steps(const struct problem_case *one)
{
    return STEPS_PER_ELEMENT * (double)case_elements(one);
}

static bool is_candidate(const struct problem_case *one)
{
    return !one->runs_on[DEVICE_CPU] && !one->hidden;
}

uint64_t larger_buffer_bytes(const struct problem *problem)
{
    uint64_t most = stand_in_buffer_bytes(problem);

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];
        uint64_t bytes = layout_of_case(problem, one).total_bytes;

        if (is_candidate(one) && handling_steps(one) <= ALLOWED_STEPS && bytes > most)
            most = bytes;
    }
    return most;
}

static bool has_passed_beyond(const struct grading *grading, size_t parameter, size_t axis,
                              uint64_t limit)
{
    for (size_t i = 0; i < grading->problem->case_count; i++) {
        if (grading->steps[i] > 0 &&
            grading->problem->cases[i].arguments[parameter].shape[axis] > limit)
            return true;
    }
    return false;
}

/* Whether it is the first to take some dimension of some buffer beyond one of the limits. */
static bool crosses_a_limit(const struct grading *grading, const struct problem_case *one)
{
    for (size_t parameter = 0; parameter < PARAMETER_LIMIT; parameter++) {
        const struct argument *argument = &one->arguments[parameter];

        for (size_t axis = 0; axis < argument->dimensions; axis++) {
            for (size_t i = 0; i < COUNT_OF(size_limits); i++) {
                if (argument->shape[axis] > size_limits[i] &&
                    !has_passed_beyond(grading, parameter, axis, size_limits[i]))
                    return true;
            }
        }
    }
    return false;
}

/* Scales up the passed case that is nearest in its work. There is one: a ranked size has passed. */
static double estimate_steps(const struct grading *grading, const struct problem_case *one)
{
    double least_growth = INFINITY;
    double steps = INFINITY;

    for (size_t i = 0; i < grading->problem->case_count; i++) {
        const struct problem_case *passed = &grading->problem->cases[i];
        double factor = fmax(case_growth(passed, one), 1);

        if (grading->steps[i] > 0 && factor <= least_growth) {
            least_growth = factor;
            steps = factor * grading->steps[i] / (case_elements(passed) < FEW_ELEMENTS ? 2 : 1);
        }
    }
    return steps + handling_steps(one);
}

/* Leaves grading->steps[index] at 0 if the case was abandoned. */
static bool try_case(struct grading *grading, size_t index, struct fault *fault)
{
    const struct problem_case *original = &grading->problem->cases[index];
    struct problem_case one = *original;
    struct round round = {.test_case = &one, .is_first = true, .step_limit = ALLOWED_STEPS};

    one.ranked = false;
    if (original->ranked)
        snprintf(one.name, sizeof one.name, "the GPU's ranked size");
    progress_report(grading->listener, "testing", one.name, 0, 1);

    /* A suspect set has lost its reference, which nobody has promised can be emulated at this
     * size. */
    bool passed = round_run(grading, &round, fault);
    if (!passed && (grading->processes->suspect || fault_is_beyond_the_emulator(fault)))
        return grading_restart(grading, fault);

    passed = round_finish(grading, &round, fault);
    if (passed)
        grading->steps[index] = round.steps;
    else
        grading->failed_case = original;
    return passed;
}

/* A ranked size that is also an open case, or the emulator's own, is neither run nor left out. */
static bool is_a_repeat(const struct problem *problem, const struct problem_case *one)
{
    for (size_t i = 0; one->ranked && i < problem->case_count; i++) {
        const struct problem_case *other = &problem->cases[i];

        if (!other->hidden && (!other->ranked || other->runs_on[DEVICE_CPU]) &&
            cases_have_same_scalars(one, other))
            return true;
    }
    return false;
}

bool grading_test_larger(struct grading *grading, struct fault *fault)
{
    const struct problem *problem = grading->problem;
    double left = ALLOWED_STEPS;

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (!is_candidate(one) || is_a_repeat(problem, one))
            continue;

        double allowed = crosses_a_limit(grading, one) ? left : fmin(left, TRIFLING_STEPS);
        if (estimate_steps(grading, one) <= allowed) {
            if (!try_case(grading, i, fault))
                return false;

            /* After a case that was abandoned, no other is tried. */
            left = grading->steps[i] > 0 ? left - grading->steps[i] - handling_steps(one) : 0;
        }
    }
    return true;
}

void grading_list_left_out(struct grading *grading)
{
    const struct problem *problem = grading->problem;

    for (size_t i = 0; i < problem->case_count && &problem->cases[i] != grading->failed_case; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (is_candidate(one) && !is_a_repeat(problem, one) && grading->steps[i] == 0)
            builder_add_left_out(&grading->builder, one);
    }
}

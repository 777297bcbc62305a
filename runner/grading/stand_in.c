#include "runner/grading/stand_in.h"

#include "runner/problem/between.h"
#include "runner/problem/layout.h"

#include <stdio.h>

/* By the estimate, for both sides together. */
#define ALLOWED_STEPS (1.25 * EMULATOR_STEPS_PER_SECOND)
#define TARGET_STEPS (10.0 * EMULATOR_STEPS_PER_SECOND)

/* The room for each side's buffers. */
#define BETWEEN_BYTES (32 * MIB)
#define TARGET_BYTES (384 * MIB)

/* To draw, write and compare an element. */
#define STEPS_PER_ELEMENT 30

#define PROBE_LIMIT 256
#define PROBING_SECONDS 4 /* of the host code's processor time */

struct search {
    struct grading *grading;
    const struct reach *wanted;
    double seconds;
    bool does_cover; /* the size that was probed last */
};

uint64_t stand_in_buffer_bytes(const struct problem *problem)
{
    uint64_t most = BETWEEN_BYTES;

    for (size_t i = 0; i < problem->case_count; i++) {
        uint64_t bytes = layout_of_case(problem, &problem->cases[i]).total_bytes;

        if (problem->cases[i].ranked && bytes <= TARGET_BYTES && bytes > most)
            most = bytes;
    }
    return most;
}

static bool fits(const struct grading *grading, const struct scalar_choice *choice, uint64_t limit)
{
    return choice->bytes <= limit && choice->bytes <= grading->processes->buffer_bytes;
}

static double estimate_steps(const struct grading *grading, const struct problem_case *size,
                             const struct scalar_choice *choice)
{
    double growth = size->flops > 0 ? choice->flops / size->flops
                                    : choice->elements / fmax((double)case_elements(size), 1);

    return growth * grading->steps[size - grading->problem->cases] +
           STEPS_PER_ELEMENT * choice->elements;
}

/* A size that is no smaller in any way comes first, since its loops are the longest. */
static int compare_choices(const void *left, const void *right)
{
    const struct scalar_choice *one = left;
    const struct scalar_choice *other = right;
    double order = one->halvings - other->halvings;

    if (order == 0)
        order = one->flops - other->flops;
    if (order == 0)
        order = one->elements - other->elements;
    for (size_t i = 0; order == 0 && i < PARAMETER_LIMIT; i++)
        order = one->scalars[i] - other->scalars[i];
    return (order > 0) - (order < 0);
}

/* It has the same kernels, and goes into each loop that the other does. */
static bool covers(const struct reach *reach, const struct reach *wanted)
{
    for (size_t i = 0; i < COUNT_OF(reach->parts); i++) {
        if ((wanted->parts[i] & ~reach->parts[i]) || (reach->parts[i] && !wanted->parts[i]))
            return false;
    }
    return true;
}

/* False if the host code cannot be followed there, which ends the search. */
static bool probe(struct search *search, const struct problem_case *one)
{
    struct grading *grading = search->grading;
    struct call_outcome outcome;
    struct fault ignored = {0};

    if (!instance_plan(grading->processes->instances[SIDE_SUBMISSION], grading->problem, one,
                       CALL_PROBED, &outcome, &ignored) ||
        !outcome.insights)
        return false;

    search->seconds += outcome.host_seconds;
    search->does_cover = covers(&outcome.insights->forecast.reach, search->wanted);
    return true;
}

static bool find_between(struct search *search, const struct problem_case *size,
                         const struct problem_case *target, struct problem_case *out)
{
    const struct grading *grading = search->grading;
    size_t count = 0;
    size_t probes = 0;
    AUTO_FREE struct scalar_choice *choices = between_list(grading->problem, size, target, &count);

    if (count > 0)
        qsort(choices, count, sizeof *choices, compare_choices);

    for (size_t i = 0; i < count && probes < PROBE_LIMIT && !search->does_cover; i++) {
        if (!fits(grading, &choices[i], BETWEEN_BYTES) ||
            choices[i].elements < (double)case_elements(size) ||
            estimate_steps(grading, size, &choices[i]) > ALLOWED_STEPS)
            continue;

        probes++;
        if (search->seconds > PROBING_SECONDS ||
            !between_make_case(grading->problem, size, &choices[i], out) || !probe(search, out))
            return false;
    }
    return search->does_cover;
}

bool stand_in_find(struct grading *grading, const struct problem_case *size,
                   const struct problem_case *target, const struct reach *wanted,
                   struct stand_in *out)
{
    struct search search = {grading, wanted};
    struct scalar_choice whole = {0};

    between_measure(grading->problem, target, &whole);
    if (!probe(&search, size) || search.does_cover)
        return false;

    bool is_target = !find_between(&search, size, target, &out->size) ||
                     cases_have_same_scalars(&out->size, target);
    out->own_case = is_target ? target : NULL;
    out->step_limit = 2 * EMULATOR_STEPS_PER_SECOND;
    if (is_target) {
        out->size = *target;
        out->size.ranked = false;
        out->step_limit = (uint64_t)TARGET_STEPS;
    }

    snprintf(out->size.name, sizeof out->size.name, "%s",
             is_target ? "the GPU's ranked size" : "a size that takes the GPU's path");
    return !is_target || (fits(grading, &whole, TARGET_BYTES) &&
                          estimate_steps(grading, size, &whole) <= TARGET_STEPS);
}

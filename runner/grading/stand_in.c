#include "runner/grading/stand_in.h"

#include "base/clock.h"
#include "runner/problem/between.h"

#include <stdio.h>

/* By the estimate, for both sides together. */
#define ALLOWED_STEPS (1.25 * EMULATOR_STEPS_PER_SECOND)

/* To draw, write and compare an element. */
#define STEPS_PER_ELEMENT 30

#define PROBE_LIMIT 256
#define PROBING_SECONDS 4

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
static bool probe(struct grading *grading, const struct problem_case *one,
                  const struct reach *wanted, bool *does_cover)
{
    struct call_outcome outcome;
    struct fault ignored = {0};

    if (!instance_plan(grading->processes->instances[SIDE_SUBMISSION], grading->problem, one,
                       CALL_PROBED, &outcome, &ignored) ||
        !outcome.insights)
        return false;

    *does_cover = covers(&outcome.insights->forecast.reach, wanted);
    return true;
}

bool stand_in_find(struct grading *grading, const struct problem_case *size,
                   const struct problem_case *target, const struct reach *wanted,
                   struct problem_case *out)
{
    bool does_cover = false;
    size_t count = 0;
    size_t probes = 0;
    double deadline = clock_seconds() + PROBING_SECONDS;

    if (!probe(grading, size, wanted, &does_cover) || does_cover)
        return false;

    AUTO_FREE struct scalar_choice *choices = between_list(grading->problem, size, target, &count);
    if (count > 0)
        qsort(choices, count, sizeof *choices, compare_choices);

    for (size_t i = 0; i < count && probes < PROBE_LIMIT && !does_cover; i++) {
        if (choices[i].bytes > grading->processes->buffer_bytes ||
            choices[i].elements < (double)case_elements(size) ||
            estimate_steps(grading, size, &choices[i]) > ALLOWED_STEPS)
            continue;

        probes++;
        if (clock_seconds() > deadline ||
            !between_make_case(grading->problem, size, &choices[i], out) ||
            !probe(grading, out, wanted, &does_cover))
            return false;
    }

    snprintf(out->name, sizeof out->name, "a size that takes the GPU's path");
    return does_cover;
}

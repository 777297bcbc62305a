#include "runner/problem/between.h"

#include "base/list.h"
#include "runner/problem/layout.h"

#include <math.h>

#define MOST_HALVINGS 3
#define TRIAL_LIMIT 4096

/* A scalar that grows less than this, as a filter's width does, takes only the two known values. */
#define LEAST_DOUBLED_GROWTH 4

struct listing {
    const struct problem *problem;
    const struct problem_case *small;
    const struct problem_case *large;
    struct scalar_choice *choices;
    size_t count;
    size_t trials;
};

bool between_make_case(const struct problem *problem, const struct problem_case *small,
                       const struct scalar_choice *choice, struct problem_case *out)
{
    struct error ignored;

    *out = *small;
    out->ranked = false;
    for (size_t i = 0; i < problem->signature.count; i++)
        out->arguments[i].scalar = choice->scalars[i];
    return spec_rework_case(problem, out, &ignored);
}

void between_measure(const struct problem *problem, const struct problem_case *one,
                     struct scalar_choice *choice)
{
    choice->elements = (double)case_elements(one);
    choice->flops = one->flops;
    choice->bytes = layout_of_case(problem, one).total_bytes;
}

static void add_choice(struct listing *listing, struct scalar_choice choice)
{
    struct problem_case made;

    listing->trials++;
    if (!between_make_case(listing->problem, listing->small, &choice, &made))
        return;

    between_measure(listing->problem, &made, &choice);
    *APPEND(listing->choices, listing->count) = choice;
}

/* The first scalar that equals this one in every case. */
static size_t find_twin(const struct problem *problem, size_t index)
{
    for (size_t other = 0; other < index; other++) {
        bool is_equal = !problem->signature.parameters[other].is_pointer;

        for (size_t i = 0; i < problem->case_count; i++)
            is_equal &= problem->cases[i].arguments[other].scalar ==
                        problem->cases[i].arguments[index].scalar;
        if (is_equal)
            return other;
    }
    return index;
}

static double least_tried(const struct problem *problem, size_t index)
{
    double least = INFINITY;

    for (size_t i = 0; i < problem->case_count; i++)
        least = fmin(least, problem->cases[i].arguments[index].scalar);
    return least;
}

static void choose_from(struct listing *listing, struct scalar_choice choice, size_t index)
{
    const struct problem *problem = listing->problem;

    if (listing->trials == TRIAL_LIMIT)
        return;
    if (index == problem->signature.count) {
        add_choice(listing, choice);
        return;
    }

    double small = listing->small->arguments[index].scalar;
    double large = listing->large->arguments[index].scalar;
    size_t twin = find_twin(problem, index);

    choice.scalars[index] = twin < index ? choice.scalars[twin] : small;
    choose_from(listing, choice, index + 1);
    if (twin < index || small == large)
        return;

    bool is_doubled = small >= 1 && large >= LEAST_DOUBLED_GROWTH * small;
    for (int power = -MOST_HALVINGS; is_doubled && ldexp(small, power) < large; power++) {
        struct scalar_choice next = choice;
        double value = ldexp(small, power);

        next.scalars[index] = value;
        next.halvings -= power < 0 ? power : 0;
        if (power != 0 && value == floor(value) && value >= least_tried(problem, index))
            choose_from(listing, next, index + 1);
    }

    choice.scalars[index] = large;
    choose_from(listing, choice, index + 1);
}

struct scalar_choice *between_list(const struct problem *problem, const struct problem_case *small,
                                   const struct problem_case *large, size_t *count)
{
    struct listing listing = {problem, small, large};

    choose_from(&listing, (struct scalar_choice){0}, 0);
    *count = listing.count;
    return listing.choices;
}

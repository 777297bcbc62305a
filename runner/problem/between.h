/* Sizes that lie between two of a problem's cases, and that its file allows. */
#pragma once

#include "runner/problem/spec.h"

struct scalar_choice {
    double scalars[PARAMETER_LIMIT];
    int halvings; /* of those that are less than in the smaller case */
    double elements;
    double flops;
    uint64_t bytes; /* of its buffers */
};

/* Each scalar is the smaller case's, doubled or halved some times, or else the larger case's.
 * Scalars that are equal in every case stay so. The list is the caller's to free. */
struct scalar_choice *between_list(const struct problem *problem, const struct problem_case *small,
                                   const struct problem_case *large, size_t *count);

/* The smaller case with those scalars. False if the problem does not allow them. */
bool between_make_case(const struct problem *problem, const struct problem_case *small,
                       const struct scalar_choice *choice, struct problem_case *out);

/* Sets the choice's elements, flops and bytes to those of the case. */
void between_measure(const struct problem *problem, const struct problem_case *one,
                     struct scalar_choice *choice);

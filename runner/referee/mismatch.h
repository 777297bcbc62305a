/* How an output differs from the reference's. */
#pragma once

#include "runner/core/fault.h"
#include "runner/problem/spec.h"
#include "runner/referee/pattern.h"

#define MISMATCH_SAMPLES 5

struct mismatch_sample {
    uint64_t index;
    double expected;
    double actual;
    bool unwritten;
};

#define MAP_SIDE 64

/* Where a matrix is wrong, in cells of the same size. More dimensions are stacked as rows. */
struct mismatch_map {
    uint64_t shape[2]; /* in elements; zeros if there is no map */
    uint64_t cell[2];
    char rows[MAP_SIDE][MAP_SIDE + 1]; /* as docs/results.md has them; the spare ones are empty */
};

struct mismatch {
    size_t parameter;
    uint64_t wrong; /* 0 when there is no mismatch */
    uint64_t unwritten;
    uint64_t not_a_number;
    size_t sample_count;
    struct mismatch_sample samples[MISMATCH_SAMPLES];
    struct mismatch_map map;
    struct pattern pattern;

    /* A guess at the cause, in whole sentences, for when no better one is found. It may be empty.
     */
    char advice[300];
};

/* Words the facts as a FAULT_MISMATCH, and fills in the advice. */
void mismatch_explain(const struct problem *problem, const struct problem_case *test_case,
                      struct mismatch *mismatch, struct fault *fault);

/* For a result's case, which then owns it. */
struct result_mismatch *mismatch_report(const struct problem *problem,
                                        const struct problem_case *test_case,
                                        const struct mismatch *mismatch);

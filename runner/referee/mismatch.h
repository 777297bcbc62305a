/* How an output differs from the reference's. */
#pragma once

#include "runner/fault.h"
#include "runner/problem/spec.h"

#define MISMATCH_SAMPLES 5

struct mismatch_sample {
    uint64_t index;
    double expected;
    double actual;
    bool unwritten;
};

struct mismatch {
    size_t parameter;
    uint64_t wrong; /* 0 when there is no mismatch */
    uint64_t unwritten;
    uint64_t not_a_number;
    size_t sample_count;
    struct mismatch_sample samples[MISMATCH_SAMPLES];
};

/* Words it as a FAULT_MISMATCH. */
void mismatch_explain(const struct problem *problem, const struct problem_case *round,
                      const struct mismatch *mismatch, struct fault *fault);

/* As docs/results.md describes it. */
cJSON *mismatch_json(const struct problem *problem, const struct problem_case *round,
                     const struct mismatch *mismatch);

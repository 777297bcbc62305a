/* What a benchmark has found, from which its table, its CSV, its JSON and its plot are all made. */
#pragma once

#include "base/text.h"
#include "runner/core/result.h"

struct bench_size {
    struct sizes sizes;
    double bytes; /* its work; 0 if the problem does not say */
    double flops;
    bool is_modelled_elsewhere; /* the emulator ran `checked_at`, and modelled `sizes` */
    struct sizes checked_at;
};

struct skipped_size {
    struct sizes sizes;
    char *reason;
};

/* One solution at one size. It borrows from the solution's result. */
struct bench_row {
    const struct sizes *sizes;
    double us; /* the median, or the estimate */
    const struct throughput *throughput;
    double score; /* what the leaderboard ranks by */
    double speedup;

    const struct result_timing *timing; /* NULL on the emulator */

    /* On a GPU these are NULL and 0. */
    const struct estimate *estimate;
    double limit_cycles;
    double bytes_per_cycle;
    double flops_per_cycle;
};

struct solution {
    char *name;
    const char *path; /* NULL for the reference */
    struct result *result;
    struct bench_row *rows; /* for the first sizes, as far as it got */
    size_t row_count;
};

struct summary {
    const char *problem;
    const char **axis; /* the names of the scalars that the plot runs along */
    size_t axis_count;
    struct bench_size *sizes;
    size_t size_count;
    struct skipped_size *skipped;
    size_t skipped_count;
    struct solution *solutions;
    size_t solution_count;
    size_t baseline;
};

/* Once the sizes are in. It takes the name and the result. */
void summary_add(struct summary *summary, char *name, const char *path, struct result *result);

/* Once all are in: gives each row its speed-up over the solution of this index. */
void summary_compare(struct summary *summary, size_t baseline);

void summary_free(struct summary *summary);

#define AUTO_SUMMARY __attribute__((cleanup(summary_free)))

/* As docs/bench.md has it. */
cJSON *summary_to_json(const struct summary *summary);

const struct result_device *summary_device(const struct summary *summary);
bool summary_is_emulated(const struct summary *summary);

/* Any row's estimate, for the card that it is of and its error; NULL if there is none. */
const struct estimate *summary_estimate(const struct summary *summary);

/* "NVIDIA H100 80GB HBM3", or words that cannot be taken for a GPU's name. The caller frees it. */
char *summary_describe_device(const struct summary *summary);

/* The row at the size of this index, or NULL if the solution did not pass it. */
const struct bench_row *solution_row(const struct solution *solution, size_t size);

/* "noisy", "throttled", both, or "". */
const char *row_doubts(const struct bench_row *row);

/* A number for people: "0.00412", "82.84", "302.5", "2,415". */
struct label figure_label(double value);

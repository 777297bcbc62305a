/* A result's `launches`, in a learner's words. */
#pragma once

#include "base/text.h"
#include "runner/core/result.h"

/* A word that the rows use, and what it means. */
struct term {
    const char *words;
    const char *meaning;
};

struct kernel_words {
    const struct launch_row *row;
    char *grid; /* "32 × 8" */
    char *block;
    struct label shared; /* empty if it has no shared memory */
    struct label time;
    const char *held_by; /* what limits its occupancy; NULL if that is full */
    const char *bound;
};

struct kernel_report {
    bool modelled;
    char *sizes;
    struct kernel_words *kernels;
    size_t kernel_count;
    char *rest; /* a sentence on the time that no kernel took, if that is much; or NULL */
    struct term *terms;
    size_t term_count;
};

/* It borrows from the result. */
struct kernel_report kernel_report_make(const struct result *result);
void kernel_report_free(struct kernel_report *report);

#define AUTO_KERNEL_REPORT __attribute__((cleanup(kernel_report_free)))

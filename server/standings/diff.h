/* The difference between two texts, line by line, in bounded time and memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum diff_kind {
    DIFF_SAME,
    DIFF_REMOVED,
    DIFF_ADDED,
};

struct diff_line {
    const char *text; /* within one of the two texts, and not terminated */
    uint32_t length;
    enum diff_kind kind;
};

/* Every line of both texts, in order. In a run of changes, the removed lines come first. */
struct diff {
    struct diff_line *lines;
    size_t count;
    size_t removed;
    size_t added;
    bool coarse; /* the search gave up: all from the first change to the last counts as changed */
};

/* How a line ends (LF, CRLF, or not at all) makes no difference. The texts must outlive it. */
struct diff diff_create(const char *from, const char *to);
void diff_destroy(struct diff *diff);

#define AUTO_DIFF __attribute__((cleanup(diff_destroy)))

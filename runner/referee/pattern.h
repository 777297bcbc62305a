/* The common shapes of a wrong output. One is claimed only when chance cannot account for it. */
#pragma once

#include "runner/core/result.h"
#include "runner/problem/spec.h"

struct pattern {
    enum pattern_kind kind;

    int shift;        /* 1 if each value stands one place too late, -1 if too early */
    bool shifts_rows; /* the place is a row, not an element */

    double factor; /* actual over expected */
    double offset; /* actual minus expected */

    /* The part that is right: rows and columns of a corner, or 0 and the length of a run. */
    uint64_t extent[2];
    bool has_whole_rows;
};

struct engine;

struct wrong_output {
    const struct engine *engine;
    uint64_t actual; /* addresses */
    uint64_t expected;
    const struct argument *buffer;
    enum element_type type;
    double atol;
    double rtol;
    uint64_t wrong; /* how many elements */
};

/* Reads a bounded part of the output, whatever its size. False is a failure of the engine. */
bool pattern_find(const struct wrong_output *output, struct pattern *out, struct error *err);

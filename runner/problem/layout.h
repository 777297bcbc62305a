/* Where a case's buffers lie in the memory that the referee shares with an executor. */
#pragma once

#include "runner/problem/spec.h"

/* Before and after every buffer, checked after every call. */
#define GUARD_BYTES 16384

struct layout {
    uint64_t offsets[PARAMETER_LIMIT]; /* for the pointers */
    uint64_t sizes[PARAMETER_LIMIT];
    uint64_t bytes;

    /* After those, for a checker: a copy of each of the submission's outputs, and its complaint. */
    uint64_t answers[PARAMETER_LIMIT];
    uint64_t complaint;
    uint64_t total_bytes;
};

struct layout layout_of_case(const struct problem *problem, const struct problem_case *of);

/* Room for any of the device's cases, in whole GPU pages. */
uint64_t layout_largest(const struct problem *problem, enum device_kind kind);

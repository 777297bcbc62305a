/* The common shapes of a wrong output. One is claimed only when chance cannot account for it. */
#pragma once

#include "base/text.h"
#include "runner/core/result.h"
#include "runner/problem/spec.h"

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

/* Adds a space and a sentence. The kind must not be PATTERN_NONE. */
void pattern_describe(struct text *text, const struct pattern *pattern,
                      const struct signature *signature, const struct problem_case *test_case);

/* A copy with rounded figures, for a result's mismatch to own. */
struct pattern *pattern_report(const struct pattern *pattern);

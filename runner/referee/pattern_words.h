/* A wrong output's shape, as a message and a result give it. The kind must not be PATTERN_NONE. */
#pragma once

#include "base/text.h"
#include "runner/referee/pattern.h"

/* Adds a space and a sentence. */
void pattern_describe(struct text *text, const struct pattern *pattern,
                      const struct signature *signature, const struct problem_case *test_case);

/* For a result's mismatch, which then owns it. */
struct wrong_pattern *pattern_report(const struct pattern *pattern);

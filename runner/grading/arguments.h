/* What a call is given, in the order that runner/compile/entry.h expects. */
#pragma once

#include "runner/executor/control.h"
#include "runner/problem/spec.h"

/* Fills in the request's call, and the buffers that it may touch. */
void arguments_describe(const struct problem *problem, const struct problem_case *test_case,
                        enum routine routine, struct executor_request *request);

struct call_sizes arguments_sizes(const struct problem *problem,
                                  const struct problem_case *test_case);

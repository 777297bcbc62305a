/* The functions of a reference file that the judge calls. docs/problems.md gives their parameters.
 */
#pragma once

#include "runner/problem/signature.h"

#define GENERATOR_LIMIT 16

/* Of a checker's reason for refusing an answer, with its NUL. */
#define COMPLAINT_BYTES 512

enum routine {
    ROUTINE_SOLVE,
    ROUTINE_CHECKER,
    ROUTINE_FIRST_GENERATOR,
    ROUTINE_LIMIT = ROUTINE_FIRST_GENERATOR + GENERATOR_LIMIT,
};

/* By enum routine; NULL for solve, and for those that the problem does not have. */
struct routines {
    const char *names[ROUTINE_LIMIT];
};

static inline bool parameter_is_output(const struct parameter *parameter)
{
    return parameter->is_pointer && !parameter->is_const;
}

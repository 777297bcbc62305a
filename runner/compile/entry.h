/* The generated file that nvcc is given: it includes the user's file, and calls what is in it. */
#pragma once

#include "runner/problem/routines.h"
#include "runner/problem/signature.h"

/* What tools call the user's file, whatever its own name. */
#define SUBMISSION_FILE "submission.cu"

/* What they call the generated lines that call solve. */
#define CALL_FILE "judge-call-of-solve"

/* `routines` is NULL for a submission. The text is the caller's to free.
 *
 * A call's arguments are solve's. After them a generator has its seed, and a checker has the
 * reference's outputs and then the buffer that takes its complaint. */
char *entry_generate(const struct signature *signature, const struct routines *routines);

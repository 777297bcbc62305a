/* The generated file that nvcc is given: it includes the user's file, and calls what is in it. */
#pragma once

#include "runner/problem/routines.h"
#include "runner/problem/signature.h"

/* What tools call the user's file, whatever its own name. */
#define SUBMISSION_FILE "submission.cu"

/* What they call the generated lines. The first name is for a declaration that follows the user's
 * last line, and is refused only if the file ends in the middle of something. */
#define WRAPPER_PREFIX "judge-call-"
#define END_FILE WRAPPER_PREFIX "after-the-file"
#define CALL_PREFIX WRAPPER_PREFIX "of-"
#define CALL_FILE CALL_PREFIX "solve"

/* In CALL_FILE each argument has a line to itself, so that a message tells which one it means. */
#define FIRST_ARGUMENT_LINE 3

#define ENTRY_FUNCTION "judge_call_solve"

/* `routines` is NULL for a submission. The text is the caller's to free.
 *
 * A call's arguments are solve's. After them a generator has its seed, and a checker has the
 * reference's outputs and then the buffer that takes its complaint. */
char *entry_generate(const struct signature *signature, const struct routines *routines);

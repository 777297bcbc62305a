/* nvcc runs its passes in turn, though half of them need not wait for the others. This takes them
 * apart, as the shell functions that build.sh and prelude.sh call. */
#pragma once

#include "runner/compile/toolkit.h"

/* The headers that this flag brings in add half to a small file's compile, so it is given only to
 * one whose errors ask for it, or that looks for its macro. */
#define LAMBDA_FLAG "extended-lambda"
#define LAMBDA_MACRO "__CUDACC_EXTENDED_LAMBDA__"

/* The nvcc command that compiles entry.cu for the architecture, as names that NULL ends. */
char **passes_command(const struct toolkit *toolkit, const char *architecture, bool lambdas);

/* The functions, from what that command prints with --dryrun. If those are not the passes that
 * build.sh knows, compile_host runs the whole command and the others do nothing. */
char *passes_script(const char *const *command, const char *dry_run);

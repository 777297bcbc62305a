/* Finding nvdisasm, and running it confined on a submission's kernels. It takes a third of a second
 * for even the smallest, so it runs only when someone asks for the SASS. */
#pragma once

#include "base/json.h"
#include "runner/compile/compile.h"

/* JUDGE_NVDISASM if that is set, else the one beside nvcc, on PATH or where ./dev installs one.
 * It is the caller's to free, and NULL if there is none. */
char *disassembler_find(const struct toolkit *toolkit);

/* A result's `sass` (docs/results.md). A failure only gives it a "message" and no functions. */
cJSON *disassemble(const struct compiler *compiler, const struct text *cubin);

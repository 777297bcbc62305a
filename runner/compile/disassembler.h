/* Finding nvdisasm, and running it confined on a submission's kernels. It takes a third of a second
 * for even the smallest, so it runs only when someone asks for the SASS. */
#pragma once

#include "runner/compile/compile.h"
#include "runner/core/result.h"

/* JUDGE_NVDISASM if that is set, else the one beside nvcc, on PATH or where ./dev installs one.
 * It is the caller's to free, and NULL if there is none. */
char *disassembler_find(const struct toolkit *toolkit);

/* For a result, which then owns it. A failure only gives it a message and no functions. */
struct result_sass *disassemble(const struct compiler *compiler, const struct text *cubin);

/* From a source to a program: a guest binary for its host code, and a module of its kernels. */
#pragma once

#include "runner/compile/support.h"
#include "runner/fault.h"
#include "runner/problem/signature.h"

/* What tools call the user's file, whatever its own name. */
#define SUBMISSION_FILE "submission.cu"

/* What they call the generated lines that call solve. */
#define CALL_FILE "judge-call-of-solve"

struct compiler {
    struct toolkit toolkit;
    struct cache cache;
    struct support support;
    const struct device *device; /* borrowed */
};

/* Starts as {0}. */
struct executable {
    char *guest;        /* the path of a static binary */
    struct text module; /* a cubin for a GPU, PTX for the emulator */
    struct text output; /* the compiler's, also after a failure */
};

/* The caller has called support_ensure. A failure is FAULT_COMPILE or FAULT_UNSUPPORTED if the
 * source is to blame, and FAULT_JUDGE if not. */
bool compile_program(const struct compiler *compiler, const char *source,
                     const struct signature *signature, struct executable *out,
                     struct fault *fault);

void executable_free(struct executable *program);

/* Words why a file did not compile or link, as a fault of the user's own file. */
#pragma once

#include "runner/core/fault.h"
#include "runner/problem/signature.h"

/* Ends each message about a library. */
#define OWN_KERNELS "Libraries are not linked: the kernels must be your own."

struct failed_build {
    const char *source;
    const struct signature *signature;
    const char *output; /* of the tool that failed */
};

/* Code for another architecture is FAULT_UNSUPPORTED. `ptx` is empty if none was made. */
void causes_explain_compile(const struct failed_build *build, const char *ptx, struct fault *fault);

void causes_explain_link(const struct failed_build *build, struct fault *fault);

/* nvcc and the host compiler, and running them confined. */
#pragma once

#include "sandbox/capture.h"
#include "sandbox/sandbox.h"

#define OLDEST_TOOLKIT 12
#define COMPILE_SECONDS 60

struct toolkit {
    const struct sandbox_host *sandbox; /* borrowed */
    char *nvcc;
    char *host_compiler;
    char *identity; /* both tools' paths and versions, for cache keys */
    char version[32];
    int major;
};

/* Uses JUDGE_NVCC if that is set, else the first nvcc that is new enough on PATH, below CUDA_HOME
 * or in the usual places. JUDGE_CXX names the host compiler. */
bool toolkit_find(const struct sandbox_host *sandbox, struct toolkit *out, struct error *err);
void toolkit_free(struct toolkit *toolkit);

/* Whether that is the host compiler, in place of g++. */
bool toolkit_has_clang(const struct toolkit *toolkit);

struct tool_run {
    const char *const *arguments;
    const char *folder;   /* its working folder, the only one that it can write; may be NULL */
    const char *readable; /* one more folder or file that it can read; may be NULL */
};

/* The tool sees the toolchain, the run's folders and nothing else. */
bool toolkit_start(const struct toolkit *toolkit, const struct tool_run *run,
                   const struct capture *output, struct sandbox **out, struct error *err);

/* For tools run on the judge's own files: any failure is an error that quotes their output. */
bool toolkit_run_trusted(const struct toolkit *toolkit, const char *const *arguments,
                         const char *folder, struct text *printed, struct error *err);

/* From a source to a program: a guest binary for its host code, and a module of its kernels. */
#pragma once

#include "runner/compile/entry.h"
#include "runner/compile/support.h"
#include "runner/core/fault.h"

/* For one device. It borrows the toolkit and the cache. */
struct compiler {
    const struct toolkit *toolkit;
    const struct cache *cache;
    struct device device;
    struct support support;
};

/* Builds the judge's own code if the cache lacks it. Call it before each use. */
bool compiler_prepare(struct compiler *compiler, struct error *err);

/* Starts as {0}. */
struct executable {
    char *guest; /* the path of a static binary */
    struct text cubin;
    struct text ptx;
    struct text output; /* the compiler's, also after a failure */
    bool may_create_streams;
};

struct build;

/* Starts the compiler, unless the cache has the program, and returns at once. The arguments must
 * last until compile_finish, which also reports a failure to start. `routines` is NULL but for a
 * reference. */
struct build *compile_start(const struct compiler *compiler, const char *source,
                            const struct signature *signature, const struct routines *routines);

/* Waits for the build and frees it. A failure is FAULT_COMPILE or FAULT_UNSUPPORTED if the source
 * is to blame, and FAULT_JUDGE if not. */
bool compile_finish(struct build **build, struct executable *out, struct fault *fault);

/* Stops the build and frees it. Accepts NULL. */
void compile_abandon(struct build **build);

void executable_free(struct executable *program);

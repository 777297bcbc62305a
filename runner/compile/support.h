/* The judge's own CUDA code: the guest's runtime, and the referee's and the executor's kernels. It
 * is embedded as source, and compiled once for each toolkit and device. */
#pragma once

#include "runner/compile/cache.h"
#include "runner/compile/toolkit.h"
#include "runner/core/device.h"

/* In the support folder: the runtime's objects as one, build.sh, the passes that it runs, and
 * what prelude.sh leaves. */
#define RUNTIME_OBJECT "runtime.o"
#define BUILD_SCRIPT "build.sh"
#define PASSES_SCRIPT "passes.sh"
#define LAMBDA_PASSES_SCRIPT "lambda-passes.sh"

/* Starts as {0}. */
struct support {
    char *folder;
    struct text referee_kernels; /* both empty for the emulator */
    struct text timing_kernels;
};

/* Builds whatever the cache lacks. Call it before each use: the cache may have been cleared. */
bool support_ensure(struct support *support, const struct toolkit *toolkit,
                    const struct cache *cache, const struct device *device, struct error *err);
void support_free(struct support *support);

#include "runner/compile/support.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "runner/compile/passes.h"

#include <glib.h>
#include <string.h>

#define KERNELS_LIMIT (16 * MIB)
#define PRELUDE "prelude"

extern const struct embedded_file support_files[];

/* As cache_store takes them. The first two pairs are only for a GPU. */
// clang-format off
static const char *const products[] = {
    "kernels.cubin", "referee",
    "timing_kernels.cubin", "timing",
    RUNTIME_OBJECT, RUNTIME_OBJECT,
    "runner/compile/build.sh", BUILD_SCRIPT,
    PASSES_SCRIPT, PASSES_SCRIPT,
    LAMBDA_PASSES_SCRIPT, LAMBDA_PASSES_SCRIPT,
    PRELUDE ".h", PRELUDE ".h",
    PRELUDE ".h.gch", PRELUDE ".h.gch",
    PRELUDE "-start", PRELUDE "-start",
    PRELUDE "-host.ii", PRELUDE "-host.ii",
    PRELUDE "-host-macros", PRELUDE "-host-macros",
    PRELUDE "-device.ii", PRELUDE "-device.ii",
    PRELUDE "-device-macros", PRELUDE "-device-macros",
    NULL,
};
// clang-format on

static char *entry_for(const struct toolkit *toolkit, const struct cache *cache,
                       const struct device *device)
{
    AUTO_NAMES char **command = passes_command(toolkit, device->architecture, false);
    AUTO_TEXT struct text sources = {0};

    for (char **word = command; *word; word++)
        text_format(&sources, "%s\n", *word);
    for (const struct embedded_file *file = support_files; file->name; file++)
        text_format(&sources, "%s\n%s\n", file->name, file->data);

    const char *parts[] = {
        "support",
        JUDGE_VERSION,
        toolkit->identity,
        device_kind_name(device->kind),
        device->architecture,
        text_string(&sources),
        NULL,
    };
    return cache_entry(cache, parts);
}

static bool build_runtime(const struct toolkit *toolkit, const char *folder, struct error *err)
{
    const char *compile[] = {
        toolkit->nvcc,
        "-O2",
        "-I.",
        "-Xcompiler=-D_GNU_SOURCE,-ffunction-sections,-fdata-sections,-fno-omit-frame-pointer",
        "-c",
        "runner/guest/channel.c",
        "runner/guest/device.c",
        "runner/guest/driver.c",
        "runner/guest/failure.c",
        "runner/guest/kernels.c",
        "runner/guest/memory.c",
        "runner/guest/order.c",
        "runner/guest/pinned.c",
        "runner/guest/site.c",
        "runner/guest/streams.c",
        "runner/guest/transfers.c",
        NULL,
    };
    const char *combine[] = {
        toolkit->host_compiler,
        "-r",
        "-nostdlib",
        "-o",
        RUNTIME_OBJECT,
        "channel.o",
        "device.o",
        "driver.o",
        "failure.o",
        "kernels.o",
        "memory.o",
        "order.o",
        "pinned.o",
        "site.o",
        "streams.o",
        "transfers.o",
        NULL,
    };

    return toolkit_run_trusted(toolkit, compile, folder, NULL, err) &&
           toolkit_run_trusted(toolkit, combine, folder, NULL, err);
}

static bool build_kernels(const struct toolkit *toolkit, const struct device *device,
                          const char *folder, struct error *err)
{
    const char *compile[] = {
        toolkit->nvcc,
        "-O3",
        "-std=c++17",
        "-I.",
        "-cubin",
        "-arch",
        device->architecture,
        "runner/referee/kernels.cu",
        "runner/gpu/timing_kernels.cu",
        NULL,
    };

    return toolkit_run_trusted(toolkit, compile, folder, NULL, err);
}

static bool write_passes(const struct toolkit *toolkit, const struct device *device,
                         const struct scratch *scratch, bool lambdas, struct error *err)
{
    AUTO_NAMES char **command = passes_command(toolkit, device->architecture, lambdas);
    size_t count = g_strv_length(command);
    AUTO_FREE const char **dry_run = xcalloc(count + 2, sizeof *dry_run);
    AUTO_TEXT struct text steps = {0};

    memcpy(dry_run, command, count * sizeof *command);
    dry_run[count] = "--dryrun";
    if (!scratch_write(scratch, "entry.cu", "", 0, err) ||
        !toolkit_run_trusted(toolkit, dry_run, scratch->path, &steps, err))
        return false;

    AUTO_FREE char *anywhere = string_replace(text_string(&steps), scratch->path, ".");
    AUTO_FREE char *script = passes_script((const char *const *)command, anywhere);
    return scratch_write(scratch, lambdas ? LAMBDA_PASSES_SCRIPT : PASSES_SCRIPT, script,
                         strlen(script), err);
}

/* The prelude only saves time, so its files stay empty if it cannot be made. clang would refuse a
 * precompiled header that has been copied. */
static bool build_beside_prelude(const struct toolkit *toolkit, const struct device *device,
                                 const struct scratch *scratch, struct error *err)
{
    const char *command[] = {"/bin/sh", "runner/compile/prelude.sh", "./" PASSES_SCRIPT, NULL};
    AUTO_CAPTURE struct capture output = {0};
    struct sandbox *prelude = NULL;
    struct sandbox_outcome ignored;

    for (const char *const *name = products; *name; name += 2) {
        if (string_starts_with(*name, PRELUDE) && !scratch_write(scratch, *name, "", 0, err))
            return false;
    }
    if (!capture_open(&output, KIB, MIB, err))
        return false;
    if (!toolkit_has_clang(toolkit) &&
        !toolkit_start(toolkit, &(struct tool_run){command, scratch->path}, &output, &prelude, err))
        return false;

    if (!build_runtime(toolkit, scratch->path, err) ||
        (device->kind == DEVICE_GPU && !build_kernels(toolkit, device, scratch->path, err))) {
        sandbox_finish(prelude);
        return false;
    }
    return !prelude || sandbox_await(prelude, COMPILE_SECONDS, &output, &ignored, err);
}

static bool build(const char *entry, const struct toolkit *toolkit, const struct cache *cache,
                  const struct device *device, struct error *err)
{
    const char *const *without_kernels = products + 4;
    bool on_gpu = device->kind == DEVICE_GPU;
    AUTO_SCRATCH struct scratch scratch = {0};

    if (!scratch_create(cache, &scratch, err))
        return false;
    for (const struct embedded_file *file = support_files; file->name; file++) {
        if (!scratch_write(&scratch, file->name, file->data, file->size, err))
            return false;
    }

    return write_passes(toolkit, device, &scratch, false, err) &&
           write_passes(toolkit, device, &scratch, true, err) &&
           build_beside_prelude(toolkit, device, &scratch, err) &&
           cache_store(cache, entry, &scratch, on_gpu ? products : without_kernels, err);
}

bool support_ensure(struct support *support, const struct toolkit *toolkit,
                    const struct cache *cache, const struct device *device, struct error *err)
{
    if (!support->folder)
        support->folder = entry_for(toolkit, cache, device);

    if (!cache_has(support->folder) && !build(support->folder, toolkit, cache, device, err))
        return fail_system(err, "cannot build the judge's own CUDA code: %s", err->message);

    return device->kind != DEVICE_GPU ||
           (cache_read(support->folder, "referee", KERNELS_LIMIT, &support->referee_kernels, err) &&
            cache_read(support->folder, "timing", KERNELS_LIMIT, &support->timing_kernels, err));
}

void support_free(struct support *support)
{
    free(support->folder);
    text_free(&support->referee_kernels);
    text_free(&support->timing_kernels);
    support->folder = NULL;
}

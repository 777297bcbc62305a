#include "runner/grading/confinement.h"

#include "base/file.h"
#include "base/paths.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>

#define EXECUTOR_MEMORY (6 * GIB)
#define EXECUTOR_THREADS 256

/* The driver reserves vast address ranges, so an executor's limit is on what it can write. A
 * sanitizer's shadow memory exceeds even that. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define EXECUTOR_DATA 0
#else
#define EXECUTOR_DATA EXECUTOR_MEMORY
#endif

static void add_gpu(struct file_view *view, const struct device *device)
{
    AUTO_NAMES char **names = NULL;
    struct error ignored;

    file_view_add(view, device->driver_folder, VIEW_READ);
    file_view_add(view, "/dev/nvidiactl", VIEW_DEVICE);
    file_view_add(view, "/dev/nvidia-uvm", VIEW_DEVICE);

    /* Every card, so that the driver numbers them as it does for the referee. */
    directory_list("/dev", &names, &ignored);
    for (char **name = names; name && *name; name++) {
        AUTO_FREE char *path = xformat("/dev/%s", *name);

        if (string_starts_with(*name, "nvidia") &&
            isdigit((unsigned char)(*name)[strlen("nvidia")]))
            file_view_add(view, path, VIEW_DEVICE);
    }
}

bool confine_executor(const struct sandbox_host *host, const struct device *device, int control,
                      int channel, int output, struct sandbox **out, struct error *err)
{
    static const char *const inherited[] = {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"};
    AUTO_FREE char *self = path_self();
    AUTO_FREE char *bin = path_parent(self);
    AUTO_FREE char *prefix = path_parent(bin);
    AUTO_FREE char *bundled_libraries = xformat("%s/lib/judge", prefix);
    AUTO_VIEW struct file_view view = {0};

    file_view_add_system_libraries(&view);
    file_view_add(&view, self, VIEW_READ);
    file_view_add(&view, bundled_libraries, VIEW_READ);
    file_view_add(&view, "/proc", VIEW_PROC);
    if (device->kind == DEVICE_GPU)
        add_gpu(&view, device);

    AUTO_NAMES char **environment =
        g_environ_setenv(NULL, "LD_LIBRARY_PATH", device->driver_folder, true);
    environment = g_environ_setenv(environment, "CUDA_CACHE_DISABLE", "1", true);
#ifdef __SANITIZE_THREAD__
    /* It can write no report to a file, and is killed before it could exit with a bad status. */
    environment = g_environ_setenv(environment, "TSAN_OPTIONS", "halt_on_error=1", true);
#endif
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        if (getenv(inherited[i]))
            environment = g_environ_setenv(environment, inherited[i], getenv(inherited[i]), true);
    }

    struct sandbox_spec spec = {
        .arguments = (const char *const[]){self, "internal", "executor",
                                           device_kind_name(device->kind), NULL},
        .environment = (const char *const *)environment,
        .view = &view,
        .filter = FILTER_SERVICE,
        .limits = {.data_bytes = EXECUTOR_DATA,
                   .total_memory_bytes = EXECUTOR_MEMORY,
                   .file_bytes = 64 * MIB,
                   .processes = EXECUTOR_THREADS},
        .output = output,
        .channels = {control, channel},
        .channel_count = 2,
    };
    return sandbox_start(host, &spec, out, err);
}

bool confine_guest(const struct sandbox_host *host, const char *program, int channel, int output,
                   struct sandbox **out, struct error *err)
{
    AUTO_VIEW struct file_view view = {0};
    file_view_add(&view, program, VIEW_READ);

    /* Its filter allows one thread, so these limits are exact and it needs no cgroup. */
    struct sandbox_spec spec = {
        .arguments = (const char *const[]){program, NULL},
        .view = &view,
        .filter = FILTER_COMPUTE,
        .limits = {.address_space_bytes = GUEST_MEMORY, .stack_bytes = GUEST_STACK},
        .output = output,
        .channels = {channel},
        .channel_count = 1,
    };
    return sandbox_start(host, &spec, out, err);
}

#include "runner/worker/sizing.h"

#include "base/cores.h"
#include "base/file.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

/* A compile keeps two cores busy, but a grading has stretches that use only one. */
#define SERVICE_CORES_PER_WORKER 4
#define BATCH_CORES_PER_WORKER 2
#define SERVICE_WORKER_LIMIT 4
#define BATCH_WORKER_LIMIT 16
#define BYTES_PER_WORKER (1536 * MIB)

/* Each worker has three contexts, and more than four would only wait for their turn on the card. */
#define GPU_BYTES_PER_WORKER (6 * GIB)
#define GPU_WORKER_LIMIT 4

static int fit_device(const struct device *device, double count)
{
    if (device->kind == DEVICE_GPU)
        count = fmin(fmin(count, (double)device->memory_bytes / GPU_BYTES_PER_WORKER),
                     GPU_WORKER_LIMIT);
    return count < 1 ? 1 : (int)count;
}

int workers_for_service(const struct device *device, int cards)
{
    int by_cores = cores_usable() / SERVICE_CORES_PER_WORKER / cards;

    return fit_device(device, fmin(by_cores, SERVICE_WORKER_LIMIT));
}

/* The number after `label` in one of the kernel's files; infinity if there is none. */
static double read_figure(const char *path, const char *label)
{
    AUTO_TEXT struct text contents = {0};
    struct error absent;

    if (!file_read(path, 64 * KIB, &contents, &absent))
        return INFINITY;

    const char *found = strstr(text_string(&contents), label);
    double figure = found ? strtod(found + strlen(label), NULL) : 0;
    return figure > 0 ? figure : INFINITY;
}

int workers_for_batch(const struct device *device)
{
    double free_bytes = fmin(read_figure("/proc/meminfo", "MemAvailable:") * KIB,
                             read_figure("/sys/fs/cgroup/memory.max", ""));
    int by_cores = cores_usable() / BATCH_CORES_PER_WORKER + 1;

    return fit_device(device,
                      fmin(fmin(by_cores, free_bytes / BYTES_PER_WORKER), BATCH_WORKER_LIMIT));
}

#include "runner/referee/engine.h"

#include "runner/gpu/driver.h"
#include "runner/gpu/limits.h"
#include "runner/gpu/monitor.h"

#include <stdio.h>

#define THREADS 256
#define MOST_BLOCKS 4096
#define LIMIT_STACK_SIZE 0 /* CUlimit */

static struct gpu_function *fill_kernel;
static struct gpu_function *compare_kernel;
static uint64_t totals_address;
static struct monitor monitor;

static uint32_t blocks_for(uint64_t items)
{
    return items / THREADS < MOST_BLOCKS ? (uint32_t)(items / THREADS + 1) : MOST_BLOCKS;
}

static bool load_kernels(const void *kernels, struct error *err)
{
    const char *action = "load the referee's kernels";
    struct gpu_module *module;

    return driver_check(driver.module_load(&module, kernels), action, err) &&
           driver_check(driver.module_function(&fill_kernel, module, "fill"), action, err) &&
           driver_check(driver.module_function(&compare_kernel, module, "compare"), action, err) &&
           driver_check(driver.allocate(&totals_address, sizeof(struct compare_totals)), action,
                        err);
}

static bool name_driver(struct card *card, struct error *err)
{
    const char *action = "describe the GPU";
    unsigned char uuid[16];
    int version;

    if (!driver_check(driver.device_identity(uuid, GPU_DEVICE), action, err) ||
        !driver_check(driver.version(&version), action, err))
        return false;

    monitor_open(&monitor, MONITOR_LIBRARY, uuid);
    if (monitor.driver[0])
        snprintf(card->driver, sizeof card->driver, "%s", monitor.driver);
    else
        snprintf(card->driver, sizeof card->driver, "for CUDA %d.%d", version / 1000,
                 version % 1000 / 10);
    return true;
}

static bool open_engine(const struct support *support, struct card *card, struct error *err)
{
    driver_prefer_one_queue();
    if (!driver_open_context(err))
        return false;

    /* Half of a context's memory is stacks. The driver gives a kernel what it needs of that. */
    driver.set_limit(LIMIT_STACK_SIZE, 0);
    return load_kernels(support->referee_kernels.data, err) && name_driver(card, err) &&
           limits_measure(support->timing_kernels.data, card, err);
}

static bool is_throttled(void)
{
    return monitor_is_throttled(&monitor);
}

static uint64_t memory_free(void)
{
    size_t available;
    size_t total;

    return driver.memory_available(&available, &total) == DRIVER_SUCCESS ? available : UINT64_MAX;
}

/* The driver may give this process back, as it was, what held an earlier grading's answers. */
static bool create_shared(uint64_t bytes, uint64_t *address, int *descriptor, struct error *err)
{
    const char *action = "create the argument buffers";

    return driver_check(driver.reserve(address, bytes, 0, 0, 0), action, err) &&
           driver_check(driver_map_new(*address, bytes, descriptor), action, err) &&
           driver_check(driver.set_bytes(*address, 0, bytes, NULL), action, err) &&
           driver_check(driver.synchronize(), action, err);
}

static bool unmap_shared(uint64_t address, uint64_t bytes, struct error *err)
{
    const char *action = "free the argument buffers";

    return driver_check(driver.memory_unmap(address, bytes), action, err) &&
           driver_check(driver.unreserve(address, bytes), action, err);
}

static bool fill(uint64_t address, const struct fill_task *task, struct error *err)
{
    void *parameters[] = {(void *)task, &address};

    return driver_check(driver_run(fill_kernel, blocks_for(fill_draws(task)), THREADS, parameters),
                        "fill a buffer", err);
}

/* The driver has copied pageable memory by the time that it returns. */
static bool write_bytes(uint64_t address, const void *bytes, uint64_t length, struct error *err)
{
    return driver_check(driver.copy_to_device(address, bytes, length, NULL), "write a buffer", err);
}

static bool copy(uint64_t to, uint64_t from, uint64_t length, struct error *err)
{
    return driver_check(driver.copy_on_device(to, from, length, NULL), "copy the inputs", err);
}

static bool wait_for_all(struct error *err)
{
    return driver_check(driver.synchronize(), "finish the referee's work", err);
}

static bool read_bytes(void *bytes, uint64_t address, uint64_t length, struct error *err)
{
    return driver_check(driver.copy_to_host(bytes, address, length), "read a buffer", err);
}

static bool compare(uint64_t actual, uint64_t expected, const struct compare_task *task,
                    struct compare_totals *out, struct error *err)
{
    void *parameters[] = {(void *)task, &actual, &expected, &totals_address};

    *out = (struct compare_totals){.first = NO_INDEX};
    return write_bytes(totals_address, out, sizeof *out, err) &&
           driver_check(driver_run(compare_kernel, blocks_for(task->count), THREADS, parameters),
                        "compare the outputs", err) &&
           read_bytes(out, totals_address, sizeof *out, err);
}

const struct engine gpu_engine = {
    .open = open_engine,
    .is_throttled = is_throttled,
    .memory_free = memory_free,
    .create_shared = create_shared,
    .unmap_shared = unmap_shared,
    .fill = fill,
    .write = write_bytes,
    .copy = copy,
    .wait = wait_for_all,
    .read = read_bytes,
    .compare = compare,
};

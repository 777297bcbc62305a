#include "runner/gpu/backend.h"

#include "base/memory.h"
#include "runner/core/fill_kind.h"
#include "runner/gpu/launch.h"
#include "runner/gpu/replay.h"
#include "runner/gpu/status.h"

#include <string.h>

#define HEAP_LIMIT (8 * GIB)

/* CUfunction_attribute */
enum function_attribute {
    FUNCTION_MAX_THREADS = 0,
    FUNCTION_SHARED_BYTES = 1,
    FUNCTION_LOCAL_BYTES = 3,
    FUNCTION_REGISTERS = 4,
};

struct gpu {
    struct backend base;
    struct gpu_module *module;
    struct replayer replayer;
    uint64_t heap_mapped;
};

static struct gpu *gpu_of(struct backend *backend)
{
    return (struct gpu *)backend;
}

static bool map_arguments(struct backend *backend, int descriptor, uint64_t bytes,
                          struct fault *fault)
{
    (void)backend;
    return gpu_check(driver_map_shared(DEVICE_MEMORY_BASE, bytes, descriptor),
                     "map the argument buffers", fault);
}

static bool unmap_arguments(struct backend *backend, uint64_t bytes, struct fault *fault)
{
    (void)backend;
    return gpu_check(driver.memory_unmap(DEVICE_MEMORY_BASE, bytes), "unmap the argument buffers",
                     fault);
}

static bool grow_heap(struct backend *backend, uint64_t bytes, struct fault *fault)
{
    struct gpu *gpu = gpu_of(backend);
    int status =
        driver_map_new(DEVICE_HEAP_BASE + gpu->heap_mapped, bytes - gpu->heap_mapped, NULL);

    gpu->heap_mapped = bytes;
    return gpu_check_memory(status, "what cudaMalloc asked for", fault);
}

/* Waits, as work on a non-blocking stream may be next to use the memory. */
static bool poison(struct backend *backend, uint64_t address, uint64_t bytes, struct fault *fault)
{
    int status = stopwatch_fill(&gpu_of(backend)->replayer.watch, address, bytes, POISON_WORD);

    return gpu_check(status ? status : driver.synchronize(), "poison scratch memory", fault);
}

static unsigned char *host_address(struct backend *backend, uint64_t address)
{
    (void)backend;
    (void)address;
    return NULL;
}

static void *allocate_staging(struct backend *backend, uint64_t bytes)
{
    void *memory;

    (void)backend;
    return driver.allocate_host(&memory, bytes, 0) == DRIVER_SUCCESS ? memory : NULL;
}

static bool load(struct backend *backend, const struct text *module, const struct text *tools,
                 struct fault *fault)
{
    struct gpu *gpu = gpu_of(backend);

    return gpu_check(stopwatch_open(&gpu->replayer.watch, tools->data), "set up the timer",
                     fault) &&
           gpu_check_memory(driver.module_load(&gpu->module, module->data),
                            "the file's __device__ variables", fault);
}

static bool describe_parameters(struct kernel *kernel, struct fault *fault)
{
    struct kernel_info *info = &kernel->info;
    size_t offset;
    size_t size;

    while (!driver.function_parameter(kernel->handle, info->parameter_count, &offset, &size)) {
        if (info->parameter_count == KERNEL_PARAMETER_LIMIT ||
            offset + size > KERNEL_PARAMETER_BYTES)
            return fail_fault(fault, FAULT_UNSUPPORTED,
                              "%s has more than %d parameters, or more than %d bytes of them.",
                              kernel->name, KERNEL_PARAMETER_LIMIT, KERNEL_PARAMETER_BYTES);

        info->parameters[info->parameter_count++] = (struct kernel_parameter){offset, size};
        if (offset + size > info->parameter_bytes)
            info->parameter_bytes = offset + size;
    }
    return true;
}

static bool check_found(int status, const char *what, const char *name, struct fault *fault)
{
    if (status == DRIVER_NOT_FOUND || status == DRIVER_INVALID_VALUE)
        return fail_fault(fault, FAULT_RUNTIME_CALL, "The device code has no %s %.100s.", what,
                          name);
    return gpu_check(status, "look into the module", fault);
}

static bool find_kernel(struct backend *backend, const char *name, struct kernel *kernel,
                        struct fault *fault)
{
    const struct {
        enum function_attribute attribute;
        uint32_t *value;
    } wanted[] = {
        {FUNCTION_MAX_THREADS, &kernel->info.max_threads},
        {FUNCTION_SHARED_BYTES, &kernel->info.static_shared_bytes},
        {FUNCTION_LOCAL_BYTES, &kernel->info.local_bytes},
        {FUNCTION_REGISTERS, &kernel->info.registers},
    };
    struct gpu_function *function;

    if (!check_found(driver.module_function(&function, gpu_of(backend)->module, name), "kernel",
                     name, fault))
        return false;

    kernel->handle = function;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        int status =
            driver.function_attribute((int *)wanted[i].value, wanted[i].attribute, function);

        if (!gpu_check(status, "describe a kernel", fault))
            return false;
    }
    return describe_parameters(kernel, fault);
}

static bool find_symbol(struct backend *backend, const char *name, struct symbol_answer *found,
                        struct fault *fault)
{
    int status =
        driver.module_global(&found->address, &found->bytes, gpu_of(backend)->module, name);

    return check_found(status, "variable", name, fault);
}

static bool set_kernel_attribute(struct backend *backend, const struct kernel *kernel,
                                 uint32_t attribute, int32_t value, struct fault *fault)
{
    int status = driver.function_set_attribute(kernel->handle, (int)attribute, value);

    (void)backend;
    if (status != DRIVER_SUCCESS)
        return fail_fault(fault, FAULT_RUNTIME_CALL,
                          "cudaFuncSetAttribute cannot set attribute %u of %s to %d: %s.",
                          attribute, kernel->name, value, driver_status_text(status));
    return true;
}

static int32_t occupancy(struct backend *backend, const struct kernel *kernel, uint32_t threads,
                         uint64_t dynamic_shared_bytes)
{
    int blocks = 0;

    (void)backend;
    driver.occupancy(&blocks, kernel->handle, (int)threads, dynamic_shared_bytes);
    return blocks;
}

static int32_t cluster_occupancy(struct backend *backend, const struct kernel *kernel,
                                 const struct command *command)
{
    struct launch launch;
    int count = 0;

    (void)backend;
    launch_describe(&command->launch, NULL, &launch);

    int status = command->kind == COMMAND_ACTIVE_CLUSTERS
                     ? driver.active_clusters(&count, kernel->handle, &launch.config)
                     : driver.largest_cluster(&count, kernel->handle, &launch.config);
    return status ? -status : count;
}

/* A map gives a kernel no reach that it lacked, so the driver's checks are enough. */
static void encode_tensor_map(struct backend *backend, const struct tensor_map_request *request,
                              struct tensor_map_answer *answer)
{
    _Alignas(TENSOR_MAP_BYTES) unsigned char map[TENSOR_MAP_BYTES] = {0};
    const struct tensor_layout *layout = &request->layout;

    (void)backend;
    if (request->is_im2col)
        answer->status = driver.encode_im2col(
            map, layout->type, request->rank, request->address, request->extents, request->strides,
            request->lower, request->upper, request->channels, request->pixels, request->steps,
            layout->interleave, layout->swizzle, layout->promotion, layout->fill);
    else
        answer->status = driver.encode_tiled(map, layout->type, request->rank, request->address,
                                             request->extents, request->strides, request->box,
                                             request->steps, layout->interleave, layout->swizzle,
                                             layout->promotion, layout->fill);
    memcpy(answer->map, map, sizeof map);
}

static bool begin_call(struct backend *backend, const struct call_settings *settings,
                       struct fault *fault)
{
    return replayer_begin_call(&gpu_of(backend)->replayer, settings, fault);
}

static bool replay(struct backend *backend, const struct operation *operations, size_t count,
                   bool last, struct fault *fault)
{
    return replayer_run(&gpu_of(backend)->replayer, backend, operations, count, last, fault);
}

static bool read_back(struct backend *backend, const struct command *copy, void *destination,
                      struct fault *fault)
{
    (void)backend;
    return gpu_check(driver.copy_to_host(destination, copy->memory.source, copy->memory.bytes),
                     "copy to the host", fault);
}

static bool elapsed(struct backend *backend, uint32_t first_event, uint32_t second_event,
                    float *milliseconds, struct fault *fault)
{
    const struct guest_event *events = gpu_of(backend)->replayer.streams.events;

    return gpu_check(driver.event_elapsed(milliseconds, events[first_event].tells_time,
                                          events[second_event].tells_time),
                     "read an event's time", fault);
}

static bool take_survey(struct backend *backend, struct survey *out)
{
    return surveyor_read(gpu_of(backend)->replayer.streams.surveyor, &backend->facts, out) ==
           DRIVER_SUCCESS;
}

static const struct backend_calls calls = {
    .map_arguments = map_arguments,
    .unmap_arguments = unmap_arguments,
    .grow_heap = grow_heap,
    .poison = poison,
    .host_address = host_address,
    .allocate_staging = allocate_staging,
    .load = load,
    .find_kernel = find_kernel,
    .find_symbol = find_symbol,
    .set_kernel_attribute = set_kernel_attribute,
    .occupancy = occupancy,
    .cluster_occupancy = cluster_occupancy,
    .encode_tensor_map = encode_tensor_map,
    .begin_call = begin_call,
    .replay = replay,
    .read = read_back,
    .elapsed = elapsed,
    .take_survey = take_survey,
};

static bool describe_device(struct device_facts *facts, struct fault *fault)
{
    for (int attribute = 1; attribute < DEVICE_ATTRIBUTE_COUNT; attribute++)
        facts->attributes[attribute] = driver_attribute(attribute);

    if (!gpu_check(driver.device_name(facts->name, sizeof facts->name, GPU_DEVICE), "name the GPU",
                   fault) ||
        !gpu_check(driver.device_memory(&facts->memory_bytes, GPU_DEVICE), "size the GPU", fault))
        return false;

    facts->heap_bytes = facts->memory_bytes / 2 < HEAP_LIMIT ? facts->memory_bytes / 2 : HEAP_LIMIT;
    return true;
}

bool gpu_backend_create(struct backend **out, struct fault *fault)
{
    static struct gpu gpu = {.base.calls = &calls};
    struct error err;
    uint64_t address = 0;

    if (!driver_open_context(&err))
        return fail_judge(fault, "The executor failed", &err);
    if (!describe_device(&gpu.base.facts, fault) ||
        !gpu_check(driver.reserve(&address, DEVICE_MEMORY_SPAN, 0, DEVICE_MEMORY_BASE, 0),
                   "reserve device addresses", fault))
        return false;
    if (address != DEVICE_MEMORY_BASE)
        return fail_fault(fault, FAULT_JUDGE, "The driver refused the judge's address range.");

    *out = &gpu.base;
    return true;
}

#include "runner/gpu/driver.h"

#include "base/memory.h"
#include "base/paths.h"

#include <dlfcn.h>
#include <string.h>

#define PINNED_ALLOCATION 1
#define LOCATION_DEVICE 1
#define HANDLE_IS_DESCRIPTOR 1
#define ACCESS_READ_WRITE 3

struct driver driver;

static const struct {
    const char *symbol;
    void *slot;
} entry_points[] = {
    {"cuInit", &driver.init},
    {"cuDriverGetVersion", &driver.version},
    {"cuGetErrorString", &driver.error_string},
    {"cuDeviceGetCount", &driver.device_count},
    {"cuDeviceGetName", &driver.device_name},
    {"cuDeviceGetUuid_v2", &driver.device_identity},
    {"cuDeviceTotalMem_v2", &driver.device_memory},
    {"cuDeviceGetAttribute", &driver.device_attribute},
    {"cuDevicePrimaryCtxRetain", &driver.context_retain},
    {"cuCtxSetCurrent", &driver.context_use},
    {"cuCtxSynchronize", &driver.synchronize},
    {"cuCtxSetLimit", &driver.set_limit},
    {"cuCtxResetPersistingL2Cache", &driver.reset_persisting_lines},
    {"cuModuleLoadData", &driver.module_load},
    {"cuModuleUnload", &driver.module_unload},
    {"cuModuleGetFunction", &driver.module_function},
    {"cuModuleGetGlobal_v2", &driver.module_global},
    {"cuFuncGetAttribute", &driver.function_attribute},
    {"cuFuncSetAttribute", &driver.function_set_attribute},
    {"cuFuncGetParamInfo", &driver.function_parameter},
    {"cuOccupancyMaxActiveBlocksPerMultiprocessor", &driver.occupancy},
    {"cuOccupancyMaxActiveClusters", &driver.active_clusters},
    {"cuOccupancyMaxPotentialClusterSize", &driver.largest_cluster},
    {"cuLaunchKernelEx", &driver.launch},
    {"cuTensorMapEncodeTiled", &driver.encode_tiled},
    {"cuTensorMapEncodeIm2col", &driver.encode_im2col},
    {"cuMemGetInfo_v2", &driver.memory_available},
    {"cuMemAlloc_v2", &driver.allocate},
    {"cuMemFree_v2", &driver.free},
    {"cuMemHostAlloc", &driver.allocate_host},
    {"cuMemAddressReserve", &driver.reserve},
    {"cuMemAddressFree", &driver.unreserve},
    {"cuMemCreate", &driver.memory_create},
    {"cuMemExportToShareableHandle", &driver.memory_export},
    {"cuMemImportFromShareableHandle", &driver.memory_import},
    {"cuMemRelease", &driver.memory_release},
    {"cuMemMap", &driver.memory_map},
    {"cuMemUnmap", &driver.memory_unmap},
    {"cuMemSetAccess", &driver.memory_set_access},
    {"cuMemsetD8Async", &driver.set_bytes},
    {"cuMemcpyDtoDAsync_v2", &driver.copy_on_device},
    {"cuMemcpyHtoDAsync_v2", &driver.copy_to_device},
    {"cuMemcpyDtoH_v2", &driver.copy_to_host},
    {"cuStreamCreate", &driver.stream_create},
    {"cuStreamQuery", &driver.stream_query},
    {"cuStreamWaitEvent", &driver.stream_wait},
    {"cuStreamWriteValue64_v2", &driver.stream_write},
    {"cuEventCreate", &driver.event_create},
    {"cuEventRecord", &driver.event_record},
    {"cuEventRecordWithFlags", &driver.event_record_with_flags},
    {"cuEventElapsedTime", &driver.event_elapsed},
    {"cuStreamBeginCapture_v2", &driver.capture_begin},
    {"cuStreamEndCapture", &driver.capture_end},
    {"cuGraphDestroy", &driver.graph_destroy},
    {"cuGraphInstantiateWithFlags", &driver.plan_create},
    {"cuGraphUpload", &driver.plan_upload},
    {"cuGraphLaunch", &driver.plan_launch},
    {"cuGraphExecDestroy", &driver.plan_destroy},
};

static void *library;

const char *driver_status_text(int status)
{
    const char *text = NULL;

    driver.error_string(status, &text);
    return text ? text : "an error that the driver has no name for";
}

bool driver_check(int status, const char *action, struct error *err)
{
    if (status != DRIVER_SUCCESS)
        return fail_system(err, "cannot %s: %s (CUDA error %d)", action, driver_status_text(status),
                           status);
    return true;
}

void driver_load(void)
{
    if (!library)
        library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
}

bool driver_open(struct error *err)
{
    driver_load();
    if (!library)
        return fail_system(err, "no NVIDIA driver is installed (libcuda.so.1 did not load)");

    for (size_t i = 0; i < COUNT_OF(entry_points); i++) {
        void *function = dlsym(library, entry_points[i].symbol);

        if (!function)
            return fail_system(err, "the NVIDIA driver lacks %s; version %s or later is needed",
                               entry_points[i].symbol, OLDEST_DRIVER);
        memcpy(entry_points[i].slot, &function, sizeof function);
    }

    /* Loading a kernel at its first launch would wait for a stream that is being held. */
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    return driver_check(driver.init(0), "start the NVIDIA driver", err);
}

bool driver_open_context(struct error *err)
{
    struct gpu_context *context;

    return driver_open(err) &&
           driver_check(driver.context_retain(&context, GPU_DEVICE), "open the GPU", err) &&
           driver_check(driver.context_use(context), "open the GPU", err);
}

void driver_prefer_one_queue(void)
{
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1);
}

int driver_attribute(int attribute)
{
    int value = 0;

    driver.device_attribute(&value, attribute, GPU_DEVICE);
    return value;
}

char *driver_folder(void)
{
    Dl_info info;

    if (!dladdr(dlsym(library, "cuInit"), &info))
        return xstrdup("");

    AUTO_FREE char *real = realpath(info.dli_fname, NULL);
    return path_parent(real ? real : info.dli_fname);
}

/* Gives the handle up, so that unmapping is all it takes to free the memory. */
static int map_handle(uint64_t address, uint64_t bytes, uint64_t handle)
{
    struct gpu_access access = {{LOCATION_DEVICE, GPU_DEVICE}, ACCESS_READ_WRITE};
    int status = driver.memory_map(address, bytes, 0, handle, 0);

    driver.memory_release(handle);
    return status ? status : driver.memory_set_access(address, bytes, &access, 1);
}

int driver_map_new(uint64_t address, uint64_t bytes, int *descriptor)
{
    struct gpu_allocation_properties properties = {
        .type = PINNED_ALLOCATION,
        .handle_types = descriptor ? HANDLE_IS_DESCRIPTOR : 0,
        .location = {LOCATION_DEVICE, GPU_DEVICE},
    };
    uint64_t handle;
    int status = driver.memory_create(&handle, bytes, &properties, 0);

    if (!status && descriptor)
        status = driver.memory_export(descriptor, handle, HANDLE_IS_DESCRIPTOR, 0);
    return status ? status : map_handle(address, bytes, handle);
}

int driver_map_shared(uint64_t address, uint64_t bytes, int descriptor)
{
    uint64_t handle;
    int status = driver.memory_import(&handle, (uintptr_t)descriptor, HANDLE_IS_DESCRIPTOR);

    return status ? status : map_handle(address, bytes, handle);
}

int driver_run(struct gpu_function *function, uint32_t blocks, uint32_t threads, void **parameters)
{
    struct gpu_launch launch = {.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};

    return driver.launch(&launch, function, parameters, NULL);
}

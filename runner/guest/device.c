/* Errors, and questions about the device. */
#include "runner/guest/runtime.h"

#include <string.h>

static cudaError_t last_error;

/* The errors that this runtime can return; worse ones end the run with a verdict. */
static const struct error_text {
    cudaError_t error;
    const char *name;
    const char *description;
} error_texts[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
    {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
    {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
    {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration",
     "invalid configuration argument"},
    {cudaErrorInvalidSymbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
    {cudaErrorInvalidDeviceFunction, "cudaErrorInvalidDeviceFunction", "invalid device function"},
    {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
    {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
    {cudaErrorNotReady, "cudaErrorNotReady", "device not ready"},
    {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"},
};

static const struct error_text *find_text(cudaError_t error)
{
    const struct error_text *text = error_texts;

    while (text->error != error && text->error != cudaErrorUnknown)
        text++;
    return text;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return find_text(error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return find_text(error)->description;
}

cudaError_t judge_fail(cudaError_t error)
{
    last_error = error;
    return error;
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;

    last_error = cudaSuccess;
    return error;
}

const struct device_facts *judge_device(void)
{
    static struct device_facts facts;

    if (!facts.name[0])
        judge_ask(&(struct command){.kind = COMMAND_DESCRIBE_DEVICE}, NULL, &facts, sizeof facts);
    return &facts;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    return device == 0 ? cudaSuccess : judge_fail(cudaErrorInvalidDevice);
}

/* Defined because error-checking macros name it on a path that a right program never takes. */
cudaError_t cudaDeviceReset(void)
{
    judge_stop(GUEST_RESET_DEVICE);
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion)
{
    *runtimeVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    if (device != 0)
        return judge_fail(cudaErrorInvalidDevice);
    if (attr < 1 || attr >= DEVICE_ATTRIBUTE_COUNT)
        return judge_fail(cudaErrorInvalidValue);

    *value = judge_device()->attributes[attr];
    return cudaSuccess;
}

static void describe_limits(struct cudaDeviceProp *out, const int32_t *attributes)
{
    for (int axis = 0; axis < 3; axis++) {
        out->maxThreadsDim[axis] = attributes[cudaDevAttrMaxBlockDimX + axis];
        out->maxGridSize[axis] = attributes[cudaDevAttrMaxGridDimX + axis];
    }
    out->warpSize = attributes[cudaDevAttrWarpSize];
    out->maxThreadsPerBlock = attributes[cudaDevAttrMaxThreadsPerBlock];
    out->maxThreadsPerMultiProcessor = attributes[cudaDevAttrMaxThreadsPerMultiProcessor];
    out->maxBlocksPerMultiProcessor = attributes[cudaDevAttrMaxBlocksPerMultiprocessor];
    out->regsPerBlock = attributes[cudaDevAttrMaxRegistersPerBlock];
    out->regsPerMultiprocessor = attributes[cudaDevAttrMaxRegistersPerMultiprocessor];
    out->sharedMemPerBlock = attributes[cudaDevAttrMaxSharedMemoryPerBlock];
    out->sharedMemPerBlockOptin = attributes[cudaDevAttrMaxSharedMemoryPerBlockOptin];
    out->sharedMemPerMultiprocessor = attributes[cudaDevAttrMaxSharedMemoryPerMultiprocessor];
    out->reservedSharedMemPerBlock = attributes[cudaDevAttrReservedSharedMemoryPerBlock];
    out->totalConstMem = attributes[cudaDevAttrTotalConstantMemory];
    out->memPitch = attributes[cudaDevAttrMaxPitch];
    out->textureAlignment = attributes[cudaDevAttrTextureAlignment];
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    if (device != 0)
        return judge_fail(cudaErrorInvalidDevice);

    const struct device_facts *facts = judge_device();
    const int32_t *attributes = facts->attributes;

    memset(prop, 0, sizeof *prop);
    memcpy(prop->name, facts->name, sizeof facts->name);
    describe_limits(prop, attributes);
    prop->totalGlobalMem = facts->memory_bytes;
    prop->major = attributes[cudaDevAttrComputeCapabilityMajor];
    prop->minor = attributes[cudaDevAttrComputeCapabilityMinor];
    prop->multiProcessorCount = attributes[cudaDevAttrMultiProcessorCount];
    prop->l2CacheSize = attributes[cudaDevAttrL2CacheSize];
    prop->memoryBusWidth = attributes[cudaDevAttrGlobalMemoryBusWidth];
    prop->concurrentKernels = attributes[cudaDevAttrConcurrentKernels];
    prop->asyncEngineCount = attributes[cudaDevAttrAsyncEngineCount];
    prop->unifiedAddressing = attributes[cudaDevAttrUnifiedAddressing];
    prop->cooperativeLaunch = attributes[cudaDevAttrCooperativeLaunch];
    prop->clusterLaunch = attributes[cudaDevAttrClusterLaunch];
    prop->memoryPoolsSupported = attributes[cudaDevAttrMemoryPoolsSupported];
#if CUDART_VERSION < 13000
    prop->clockRate = attributes[cudaDevAttrClockRate];
    prop->memoryClockRate = attributes[cudaDevAttrMemoryClockRate];
#endif
    return cudaSuccess;
}

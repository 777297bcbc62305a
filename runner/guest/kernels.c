/* Kernels: what nvcc's generated code registers, and launches. */
#include "runner/guest/runtime.h"

#include <stdlib.h>
#include <string.h>

#define CONFIGURATION_DEPTH 16

struct kernel {
    const void *host_address; /* of the stub that nvcc makes for it */
    const char *name;
    struct kernel_answer *answer; /* once asked for */
    int dynamic_shared_limit;
    struct kernel *next;
};

static struct kernel *kernels;

/* What <<<...>>> pushes. A kernel's arguments may themselves launch, so these nest. */
static struct configuration {
    dim3 grid;
    dim3 block;
    size_t shared_bytes;
    cudaStream_t stream;
} configurations[CONFIGURATION_DEPTH];
static unsigned configuration_count;

/* The entry points of generated code, which no public header declares. */
void **judge_register_module(void *image) __asm__("__cudaRegisterFatBinary");
void judge_finish_module(void **module) __asm__("__cudaRegisterFatBinaryEnd");
void judge_forget_module(void **module) __asm__("__cudaUnregisterFatBinary");
void judge_register_kernel(void **module, const char *host_address, const char *device_address,
                           const char *name) __asm__("__cudaRegisterFunction");
unsigned judge_push_configuration(dim3 grid, dim3 block, size_t shared_bytes,
                                  cudaStream_t stream) __asm__("__cudaPushCallConfiguration");
cudaError_t judge_pop_configuration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                    cudaStream_t *stream) __asm__("__cudaPopCallConfiguration");
cudaError_t judge_get_kernel(const void **kernel,
                             const void *host_address) __asm__("__cudaGetKernel");
cudaError_t judge_launch_kernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                size_t shared_bytes,
                                cudaStream_t stream) __asm__("__cudaLaunchKernel");

/* The executor loads device code from the compiler's output, so the image here goes unused. */
void **judge_register_module(void *image)
{
    static void *module;

    module = image;
    return &module;
}

void judge_finish_module(void **module)
{
    (void)module;
}

void judge_forget_module(void **module)
{
    (void)module;
}

void judge_register_kernel(void **module, const char *host_address, const char *device_address,
                           const char *name)
{
    struct kernel *kernel = calloc(1, sizeof *kernel);

    (void)module;
    (void)device_address;
    *kernel = (struct kernel){.host_address = host_address, .name = name, .next = kernels};
    kernels = kernel;
}

static struct kernel *find_kernel(const void *host_address)
{
    struct kernel *kernel = kernels;

    while (kernel && kernel->host_address != host_address)
        kernel = kernel->next;
    if (!kernel)
        judge_stop(GUEST_USED_BAD_HANDLE);

    if (!kernel->answer) {
        struct command command = {.kind = COMMAND_FIND_KERNEL,
                                  .payload_bytes = strlen(kernel->name)};

        kernel->answer = malloc(sizeof *kernel->answer);
        judge_ask(&command, kernel->name, kernel->answer, sizeof *kernel->answer);
        kernel->dynamic_shared_limit =
            judge_device()->attributes[cudaDevAttrMaxSharedMemoryPerBlock] -
            (int)kernel->answer->info.static_shared_bytes;
    }
    return kernel;
}

unsigned judge_push_configuration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    configurations[configuration_count++ % CONFIGURATION_DEPTH] =
        (struct configuration){grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t judge_pop_configuration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                    cudaStream_t *stream)
{
    const struct configuration *top = &configurations[--configuration_count % CONFIGURATION_DEPTH];

    *grid = top->grid;
    *block = top->block;
    *shared_bytes = top->shared_bytes;
    *stream = top->stream;
    return cudaSuccess;
}

cudaError_t judge_get_kernel(const void **kernel, const void *host_address)
{
    *kernel = host_address;
    return cudaSuccess;
}

static struct command describe_launch(dim3 grid, dim3 block, size_t shared_bytes,
                                      cudaStream_t stream)
{
    return (struct command){
        .kind = COMMAND_LAUNCH,
        .stream = judge_stream(stream),
        .launch.shape = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes},
    };
}

/* The executor ends the run on any launch that it refuses, but for an empty one. */
static cudaError_t launch(struct command *command, const void *host_address, void **arguments)
{
    static char parameters[KERNEL_PARAMETER_BYTES];
    const struct kernel_answer *answer = find_kernel(host_address)->answer;
    const struct kernel_info *info = &answer->info;

    for (uint32_t i = 0; i < info->parameter_count; i++)
        memcpy(parameters + info->parameters[i].offset, arguments[i], info->parameters[i].size);

    command->launch.kernel = answer->kernel;
    command->payload_bytes = info->parameter_bytes;
    judge_send(command, parameters);
    return launch_is_empty(&command->launch.shape) ? judge_fail(cudaErrorInvalidConfiguration)
                                                   : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    struct command command = describe_launch(gridDim, blockDim, sharedMem, stream);

    return launch(&command, func, args);
}

cudaError_t judge_launch_kernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream)
{
    struct command command = describe_launch(gridDim, blockDim, sharedMem, stream);

    command.launch.cooperative = true;
    return launch(&command, func, args);
}

/* The attributes that are left out are hints. One of them could keep lines in L2. */
static struct command describe_config(const cudaLaunchConfig_t *config)
{
    struct command command = describe_launch(config->gridDim, config->blockDim,
                                             config->dynamicSmemBytes, config->stream);

    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];

        if (attribute->id == cudaLaunchAttributeCooperative)
            command.launch.cooperative = attribute->val.cooperative != 0;
        if (attribute->id == cudaLaunchAttributeProgrammaticStreamSerialization)
            command.launch.starts_early =
                attribute->val.programmaticStreamSerializationAllowed != 0;
        if (attribute->id == cudaLaunchAttributeClusterDimension)
            memcpy(command.launch.cluster, &attribute->val.clusterDim,
                   sizeof command.launch.cluster);
    }
    return command;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    struct command command = describe_config(config);

    return launch(&command, func, args);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    const struct kernel *kernel = find_kernel(func);
    const struct kernel_info *info = &kernel->answer->info;
    const int32_t *device = judge_device()->attributes;
    int version =
        10 * device[cudaDevAttrComputeCapabilityMajor] + device[cudaDevAttrComputeCapabilityMinor];

    *attr = (struct cudaFuncAttributes){
        .sharedSizeBytes = info->static_shared_bytes,
        .localSizeBytes = info->local_bytes,
        .maxThreadsPerBlock = (int)info->max_threads,
        .numRegs = (int)info->registers,
        .ptxVersion = version,
        .binaryVersion = version,
        .maxDynamicSharedSizeBytes = kernel->dynamic_shared_limit,
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
    };
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    struct kernel *kernel = find_kernel(func);
    struct command command = {
        .kind = COMMAND_SET_KERNEL_ATTRIBUTE,
        .setting = {kernel->answer->kernel, attr, value},
    };

    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        int most = judge_device()->attributes[cudaDevAttrMaxSharedMemoryPerBlockOptin];

        if (value < 0 || value > most - (int)kernel->answer->info.static_shared_bytes)
            return judge_fail(cudaErrorInvalidValue);
        kernel->dynamic_shared_limit = value;
    }
    judge_send(&command, NULL);
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    static const int percent_shared[] = {
        [cudaFuncCachePreferNone] = cudaSharedmemCarveoutDefault,
        [cudaFuncCachePreferShared] = cudaSharedmemCarveoutMaxShared,
        [cudaFuncCachePreferL1] = cudaSharedmemCarveoutMaxL1,
        [cudaFuncCachePreferEqual] = 50,
    };

    if ((unsigned)cacheConfig > cudaFuncCachePreferEqual)
        return judge_fail(cudaErrorInvalidValue);
    return cudaFuncSetAttribute(func, cudaFuncAttributePreferredSharedMemoryCarveout,
                                percent_shared[cacheConfig]);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    struct command command = {
        .kind = COMMAND_OCCUPANCY,
        .launch.kernel = find_kernel(func)->answer->kernel,
        .launch.shape = {.block = {(uint32_t)blockSize}, .dynamic_shared_bytes = dynamicSMemSize},
    };

    if (blockSize <= 0)
        return judge_fail(cudaErrorInvalidValue);
    judge_ask(&command, NULL, numBlocks, sizeof *numBlocks);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned int flags)
{
    (void)flags;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}

/* The driver's errors have the runtime's numbers. */
static cudaError_t ask_about_clusters(struct command *command, const void *func, int *count)
{
    int32_t answer;

    command->launch.kernel = find_kernel(func)->answer->kernel;
    judge_ask(command, NULL, &answer, sizeof answer);
    if (answer < 0)
        return judge_fail((cudaError_t)-answer);

    *count = answer;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveClusters(int *numClusters, const void *func,
                                           const cudaLaunchConfig_t *launchConfig)
{
    struct command command = describe_config(launchConfig);

    command.kind = COMMAND_ACTIVE_CLUSTERS;
    return ask_about_clusters(&command, func, numClusters);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func,
                                                 const cudaLaunchConfig_t *launchConfig)
{
    struct command command = describe_config(launchConfig);

    command.kind = COMMAND_LARGEST_CLUSTER;
    return ask_about_clusters(&command, func, clusterSize);
}

// ReLU by way of each special launch. A call that misbehaves exits.
#include <cooperative_groups.h>
#include <cstdio>

enum Scenario {
    cluster_by_attribute,
    cluster_by_declaration,
    cooperative,
    dependent,
};

#define REQUIRE(condition)                  \
    if (!(condition)) {                     \
        printf("failed: %s\n", #condition); \
        exit(1);                            \
    }

namespace cg = cooperative_groups;
constexpr int THREADS = 256;

// Each block of a pair writes out what the other one has read.
__device__ void swap_within_cluster(const float *input, float *output, int N)
{
    __shared__ float staged[THREADS];
    cg::cluster_group cluster = cg::this_cluster();
    int own = blockIdx.x * THREADS + threadIdx.x;
    int other = (blockIdx.x ^ 1) * THREADS + threadIdx.x;

    staged[threadIdx.x] = own < N ? input[own] : 0;
    cluster.sync();
    float value = cluster.map_shared_rank(staged, cluster.block_rank() ^ 1)[threadIdx.x];
    if (other < N)
        output[other] = fmaxf(value, 0.0f);
    cluster.sync();
}

__global__ void paired(const float *input, float *output, int N)
{
    swap_within_cluster(input, output, N);
}

__global__ void __cluster_dims__(2) always_paired(const float *input, float *output, int N)
{
    swap_within_cluster(input, output, N);
}

// The second half works on what other blocks wrote in the first.
__global__ void in_two_halves(const float *input, float *output, int N)
{
    cg::grid_group grid = cg::this_grid();

    for (int i = grid.thread_rank(); i < N; i += grid.size())
        output[i] = input[i];
    grid.sync();
    for (int i = grid.thread_rank(); i < N; i += grid.size())
        output[N - 1 - i] = fmaxf(output[N - 1 - i], 0.0f);
}

__global__ void copy_and_trigger(const float *input, float *output, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    cudaTriggerProgrammaticLaunchCompletion();
    if (i < N)
        output[i] = input[i];
}

__global__ void wait_and_clamp(float *output, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    cudaGridDependencySynchronize();
    if (i < N)
        output[i] = fmaxf(output[i], 0.0f);
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    cudaLaunchAttribute attribute = {};
    cudaLaunchConfig_t config = {2 * (N / (2 * THREADS) + 1), THREADS, 0, nullptr, &attribute, 1};
    void *arguments[] = {&input, &output, &N};
    int count = 0;

    switch (scenario) {
    case cluster_by_attribute:
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {2, 1, 1};
        REQUIRE(cudaOccupancyMaxActiveClusters(&count, paired, &config) == 0 && count > 8);
        REQUIRE(cudaOccupancyMaxPotentialClusterSize(&count, paired, &config) == 0 && count >= 2);
        REQUIRE(cudaLaunchKernelEx(&config, paired, input, output, N) == 0);
        break;
    case cluster_by_declaration:
        always_paired<<<config.gridDim, THREADS>>>(input, output, N);
        break;
    case cooperative:
        cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
        REQUIRE(cudaLaunchCooperativeKernel((void *)in_two_halves, count, THREADS, arguments) == 0);
        break;
    case dependent:
        attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attribute.val.programmaticStreamSerializationAllowed = 1;
        copy_and_trigger<<<config.gridDim, THREADS>>>(input, output, N);
        REQUIRE(cudaLaunchKernelEx(&config, wait_and_clamp, output, N) == 0);
        break;
    }
}

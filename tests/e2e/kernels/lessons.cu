// ReLU with one flaw for the emulator to point at. The tests find lines by their comments.
enum Scenario {
    flawless,
    races,
    reads_unwritten_shared,
    reads_unwritten_scratch,
    reads_unwritten_output,
    uses_doubles,
    is_uncoalesced,
    has_bank_conflicts,
    diverges,
    uses_one_block,
    overruns,
    uses_freed_memory,
    deadlocks,
    strands_lanes,
    pads_in_scratch,
    shuffles_from_exited_lanes,
    splits_barrier,
    recurses,
};

__device__ int global_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void relu(const float *input, float *output, int N)
{
    for (int i = global_index(); i < N; i += gridDim.x * blockDim.x) // strided loop
        output[i] = fmaxf(input[i], 0.0f);                           // plain
}

// The output is right whichever value is read.
__global__ void race(float *output)
{
    __shared__ int numbers[256];

    numbers[threadIdx.x] = 0;
    __syncthreads();
    numbers[threadIdx.x] = threadIdx.x + 1; // racing write
    asm volatile("" ::: "memory");
    if (numbers[(threadIdx.x + 32) % 256] < 0) // racing read
        output[0] = 0;
}

__device__ float unused_total;

__global__ void peek_shared()
{
    __shared__ float values[64];

    values[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(&unused_total, values[threadIdx.x + 32]); // unwritten shared
}

__global__ void peek(const float *buffer)
{
    atomicAdd(&unused_total, buffer[threadIdx.x]); // unwritten global
}

__global__ void in_doubles(const float *input, float *output, int N)
{
    int i = global_index();

    if (i < N)
        output[i] = (input[i] + fabs(input[i] * 1.0)) / 2.0; // doubles
}

__global__ void scattered(const float *input, float *output, int N)
{
    int i = threadIdx.x * gridDim.x + blockIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f); // scattered
}

__global__ void conflicted(const float *input, float *output, int N)
{
    __shared__ volatile float staged[256 * 32];
    int i = global_index();

    staged[threadIdx.x * 32] = i < N ? input[i] : 0; // conflicted
    if (i < N)
        output[i] = fmaxf(staged[threadIdx.x * 32], 0.0f);
}

__global__ void divergent(const float *input, float *output, int N)
{
    int i = global_index();
    unsigned hash = i;

    if (i % 32 == 0) {
        for (int step = 0; step < N / 1024; step++)
            hash = hash * 33 + (hash >> 3); // lone lane
    }
    if (i < N)
        output[i] = hash == 0xffffffff && input[i] > 2 ? 1 : fmaxf(input[i], 0.0f);
}

__global__ void overrun(float *output, int N)
{
    output[global_index() + N - 1] = 0; // overrun
}

__global__ void deadlock()
{
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;"); // first barrier
    else
        asm volatile("bar.sync 2, 64;");
}

__global__ void strand(float *output)
{
    if (threadIdx.x < 16)
        output[threadIdx.x] = __shfl_xor_sync(0xffffffff, 1.0f, 1); // stranded
    __syncthreads();
}

__global__ void pad(float *scratch)
{
    scratch[threadIdx.x] = fmaxf(scratch[threadIdx.x], 0.0f);
}

__global__ void shuffle_half(float *output)
{
    if (threadIdx.x < 16)
        output[threadIdx.x] = __shfl_xor_sync(0xffffffff, 1.0f, 16) - 2; // absent lanes
}

__global__ void split(float *output)
{
    if (threadIdx.x < 16) {
        asm volatile("bar.sync 0; // one"); // split barrier
        output[0] = -1;
    } else {
        asm volatile("bar.sync 0; // other");
    }
}

__device__ __noinline__ float descend(float value, int depth)
{
    return depth ? sinf(descend(value, depth - 1)) * descend(value + 1, depth - 1) : value;
}

__global__ void recurse(float *output, int depth)
{
    output[0] = descend(1, depth);
}

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    int blocks = (N + 255) / 256;
    float *scratch;

    cudaMalloc(&scratch, 128);
    switch (scenario) {
    case uses_doubles:
        return in_doubles<<<blocks, 256>>>(input, output, N);
    case is_uncoalesced:
        return scattered<<<blocks, 256>>>(input, output, N);
    case has_bank_conflicts:
        return conflicted<<<blocks, 256>>>(input, output, N);
    case diverges:
        return divergent<<<blocks, 256>>>(input, output, N);
    case uses_one_block:
        return relu<<<1, 256>>>(input, output, N);
    case races:
        race<<<1, 256>>>(output);
        break;
    case reads_unwritten_shared:
        peek_shared<<<1, 32>>>();
        break;
    case reads_unwritten_scratch:
        peek<<<1, 32>>>(scratch);
        break;
    case reads_unwritten_output:
        peek<<<1, 32>>>(output);
        break;
    case overruns:
        overrun<<<1, 2>>>(output, N);
        break;
    case deadlocks:
        deadlock<<<1, 64>>>();
        break;
    case strands_lanes:
        strand<<<1, 32>>>(output);
        break;
    case pads_in_scratch:
        pad<<<1, 32>>>(scratch);
        break;
    case recurses:
        recurse<<<1, 1>>>(output, 2);
        break;
    case uses_freed_memory:
        cudaFree(scratch);
        peek<<<1, 32>>>(scratch);
    }
    relu<<<blocks, 256>>>(input, output, N);
    if (scenario == shuffles_from_exited_lanes)
        shuffle_half<<<1, 32>>>(output);
    if (scenario == splits_barrier)
        split<<<1, 32>>>(output);
}

// A chained scan needs no fence, because its flag and its value share one volatile 64-bit word.
// problem: prefix-sum

// The inclusive prefix sum over a block of 256.
__device__ float block_scan(float value)
{
    __shared__ float sums[8];
    int lane = threadIdx.x % 32;
    for (int offset = 1; offset < 32; offset *= 2) {
        float left = __shfl_up_sync(0xffffffff, value, offset);
        if (lane >= offset)
            value += left;
    }
    if (lane == 31)
        sums[threadIdx.x / 32] = value;
    __syncthreads();

    for (int warp = 0; warp < threadIdx.x / 32; warp++)
        value += sums[warp];
    return value;
}

// Tiles go by ticket, so a block waits only for blocks that have started.
__global__ void scan(const float *input, float *output, volatile unsigned long long *words,
                     int *tickets, int n)
{
    __shared__ int ticket;
    __shared__ float carry;
    if (threadIdx.x == 0)
        ticket = atomicAdd(tickets, 1);
    __syncthreads();

    int i = ticket * 256 + threadIdx.x;
    float value = block_scan(i < n ? input[i] : 0);

    if (threadIdx.x == 255) {
        unsigned long long word = 0;
        while (ticket > 0 && word == 0)
            word = words[ticket - 1];
        float before = __uint_as_float((unsigned)word);
        words[ticket] = 1ull << 32 | __float_as_uint(before + value);
        carry = before;
    }
    __syncthreads();

    if (i < n)
        output[i] = carry + value;
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = (n + 255) / 256;
    unsigned long long *words;
    cudaMalloc(&words, (blocks + 1) * sizeof *words);
    cudaMemset(words, 0, (blocks + 1) * sizeof *words);
    scan<<<blocks, 256>>>(input, output, words, (int *)(words + blocks), n);
    cudaFree(words);
}

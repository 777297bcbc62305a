// A single-pass scan looks back over earlier tiles through volatile flags and fences.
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

enum State {
    EMPTY,
    HAS_SUM,
    HAS_PREFIX
};

struct Tile {
    int state;
    float sum;
    float prefix;
};

// Tiles go by ticket, so a block waits only for blocks that have started.
__global__ void scan(const float *input, float *output, Tile *tiles, int *tickets, int n)
{
    __shared__ int ticket;
    __shared__ float carry;
    if (threadIdx.x == 0)
        ticket = atomicAdd(tickets, 1);
    __syncthreads();

    int i = ticket * 256 + threadIdx.x;
    float value = block_scan(i < n ? input[i] : 0);

    if (threadIdx.x == 255) {
        volatile int *own_state = &tiles[ticket].state;
        tiles[ticket].sum = value;
        __threadfence();
        *own_state = HAS_SUM;

        float before = 0;
        for (int tile = ticket - 1; tile >= 0; tile--) {
            int state;
            do
                state = *(volatile int *)&tiles[tile].state;
            while (state == EMPTY);
            __threadfence();
            if (state == HAS_PREFIX) {
                before += tiles[tile].prefix;
                break;
            }
            before += tiles[tile].sum;
        }

        tiles[ticket].prefix = before + value;
        __threadfence();
        *own_state = HAS_PREFIX;
        carry = before;
    }
    __syncthreads();

    if (i < n)
        output[i] = carry + value;
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = (n + 255) / 256;
    size_t bytes = blocks * sizeof(Tile) + sizeof(int);
    Tile *tiles;
    cudaMalloc(&tiles, bytes);
    cudaMemset(tiles, 0, bytes);
    scan<<<blocks, 256>>>(input, output, tiles, (int *)(tiles + blocks), n);
    cudaFree(tiles);
}

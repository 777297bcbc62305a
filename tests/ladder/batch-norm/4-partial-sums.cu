// The rows are cut into slices. One launch leaves each slice's sums for each channel, and a second
// adds those up and normalises. Both are coalesced and fill the GPU.
constexpr int LANES = 32;
constexpr int ROWS = 8;
constexpr int MOST_SLICES = 32;
constexpr int MOST_CHANNELS = 1024;

__device__ float2 partials[MOST_SLICES][MOST_CHANNELS];

// Gives every thread the total of its column of the block.
__device__ float2 down_block(float2 mine)
{
    __shared__ float2 staged[ROWS][LANES];
    float2 total = {0, 0};

    staged[threadIdx.y][threadIdx.x] = mine;
    __syncthreads();
    for (int row = 0; row < ROWS; row++) {
        total.x += staged[row][threadIdx.x].x;
        total.y += staged[row][threadIdx.x].y;
    }
    return total;
}

__global__ void sum_slices(const float *__restrict__ input, int N, int C)
{
    int c = blockIdx.x * LANES + threadIdx.x;
    int step = gridDim.y * ROWS;
    float2 sums = {0, 0};

    if (c < C) {
#pragma unroll 8
        for (int n = blockIdx.y * ROWS + threadIdx.y; n < N; n += step) {
            float value = input[n * C + c];

            sums.x += value;
            sums.y += value * value;
        }
    }
    sums = down_block(sums);
    if (threadIdx.y == 0)
        partials[blockIdx.y][c] = sums;
}

__global__ void normalise(const float *__restrict__ input, const float *gamma, const float *beta,
                          float *__restrict__ output, int N, int C, float eps)
{
    int c = blockIdx.x * LANES + threadIdx.x;
    int step = gridDim.y * ROWS;
    float2 sums = {0, 0};

    for (int slice = threadIdx.y; slice < gridDim.y; slice += ROWS) {
        sums.x += partials[slice][c].x;
        sums.y += partials[slice][c].y;
    }
    sums = down_block(sums);
    if (c >= C)
        return;

    float mean = sums.x / N;
    float scale = gamma[c] * rsqrtf(fmaxf(sums.y / N - mean * mean, 0) + eps);
    float shift = beta[c];

#pragma unroll 8
    for (int n = blockIdx.y * ROWS + threadIdx.y; n < N; n += step)
        output[n * C + c] = (input[n * C + c] - mean) * scale + shift;
}

extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    dim3 grid((C + LANES - 1) / LANES, min((N + 63) / 64, MOST_SLICES));
    dim3 block(LANES, ROWS);

    sum_slices<<<grid, block>>>(input, N, C);
    normalise<<<grid, block>>>(input, gamma, beta, output, N, C, eps);
}

// A fixed grid of 32 blocks strides over the pairs, so most multiprocessors have no work.
constexpr int THREADS = 512;
constexpr int BLOCKS = 32;

__global__ void swap_pairs(float *data, int N)
{
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N / 2; i += BLOCKS * THREADS) {
        float first = data[i];

        data[i] = data[N - 1 - i];
        data[N - 1 - i] = first;
    }
}

extern "C" void solve(float *data, int N)
{
    swap_pairs<<<BLOCKS, THREADS>>>(data, N);
}

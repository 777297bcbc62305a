// One block walks along the array, scanning each piece in shared memory and carrying its total.
constexpr int THREADS = 1024;

__global__ void scan(const float *input, float *output, int N)
{
    __shared__ float piece[THREADS];
    float carried = 0;

    for (int start = 0; start < N; start += THREADS) {
        int i = start + threadIdx.x;

        piece[threadIdx.x] = i < N ? input[i] : 0;
        __syncthreads();
        for (int distance = 1; distance < THREADS; distance *= 2) {
            float earlier = threadIdx.x >= distance ? piece[threadIdx.x - distance] : 0;

            __syncthreads();
            piece[threadIdx.x] += earlier;
            __syncthreads();
        }
        if (i < N)
            output[i] = carried + piece[threadIdx.x];
        carried += piece[THREADS - 1];
        __syncthreads();
    }
}

extern "C" void solve(const float *input, float *output, int N)
{
    scan<<<1, THREADS>>>(input, output, N);
}

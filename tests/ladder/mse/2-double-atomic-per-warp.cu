// Warps add up their squares in double precision, and each makes an atomic on one total.
constexpr int THREADS = 256;

__device__ double total;

__global__ void clear()
{
    total = 0;
}

__global__ void add_squares(const float *predictions, const float *targets, int N)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    double error = i < N ? (double)predictions[i] - targets[i] : 0;
    double sum = error * error;

    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&total, sum);
}

__global__ void divide(float *mse, int N)
{
    *mse = total / N;
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int N)
{
    clear<<<1, 1>>>();
    add_squares<<<(N + THREADS - 1) / THREADS, THREADS>>>(predictions, targets, N);
    divide<<<1, 1>>>(mse, N);
}

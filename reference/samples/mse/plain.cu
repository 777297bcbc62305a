// expect: accepted
// Each warp sums its squares with shuffles, and adds its share of the mean.
__global__ void kernel(const float *predictions, const float *targets, float *mse, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float error = i < N ? predictions[i] - targets[i] : 0;
    float sum = error * error;

    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(mse, sum / N);
}

extern "C" void solve(const float *predictions, const float *targets, float *mse, int N)
{
    kernel<<<(N + 255) / 256, 256>>>(predictions, targets, mse, N);
}

// Lanes shuffle under a ballot's mask, and discard what comes from a lane outside it.
// problem: reduction
__global__ void sum_all(const float *input, float *output, int n)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    int lane = threadIdx.x % 32;
    unsigned mask = __ballot_sync(0xffffffff, i < n);
    if (i >= n)
        return;

    float sum = input[i];
    for (int offset = 16; offset > 0; offset /= 2) {
        float other = __shfl_down_sync(mask, sum, offset);
        if (lane + offset < __popc(mask))
            sum += other;
    }
    if (lane == 0)
        atomicAdd(output, sum);
}

extern "C" void solve(const float *input, float *output, int n)
{
    sum_all<<<(n + 255) / 256, 256>>>(input, output, n);
}

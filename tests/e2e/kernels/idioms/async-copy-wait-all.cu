// A thread reads its own asynchronous copy after cp.async.wait_all, with no commit or barrier.
// problem: sigmoid
__global__ void sigmoid(const float *input, float *output, int n)
{
    __shared__ float staged[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i >= n)
        return;

    unsigned address = __cvta_generic_to_shared(&staged[threadIdx.x]);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(input + i)
                 : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory");
    output[i] = 1 / (1 + expf(-staged[threadIdx.x]));
}

extern "C" void solve(const float *input, float *output, int n)
{
    sigmoid<<<(n + 255) / 256, 256>>>(input, output, n);
}

// All the blocks count into the global bins with an atomic whose scope is one block.
// problem: histogram
// expect: warned
// diagnostic: race
__global__ void count(const int *input, int *histogram, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
#ifdef FIXED
    atomicAdd(&histogram[input[i]], 1);
#else
    atomicAdd_block(&histogram[input[i]], 1); // here
#endif
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    count<<<(n + 255) / 256, 256>>>(input, histogram, n);
}

// A block sums its slice of global scratch as a tree, with no barrier between the levels.
// problem: reduction
// expect: wrong_answer
// diagnostic: race
__global__ void sum(const float *input, float *scratch, float *output, int n)
{
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t;
    float *slice = scratch + blockIdx.x * 256;
    slice[t] = i < n ? input[i] : 0;
    __syncthreads();

    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half)
            slice[t] += slice[t + half]; // here
#ifdef FIXED
        __syncthreads();
#endif
    }
    if (t == 0)
        atomicAdd(output, slice[0]);
}

extern "C" void solve(const float *input, float *output, int n)
{
    int blocks = (n + 255) / 256;
    float *scratch;
    cudaMalloc(&scratch, blocks * 256 * sizeof(float));
    sum<<<blocks, 256>>>(input, scratch, output, n);
    cudaFree(scratch);
}

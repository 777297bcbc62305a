// Blocks store where a counter tells them to, but load by their index, as if the two agreed.
// problem: relu
// expect: wrong_answer
// diagnostic: race
// says: The likely cause is the order of the atomics
__global__ void relu(const float *input, float *output, int n, int *next)
{
    __shared__ int tile;
    if (threadIdx.x == 0)
        tile = atomicAdd(next, 1); // here
    __syncthreads();

    int to = tile * 256 + threadIdx.x;
#ifdef FIXED
    int from = to;
#else
    int from = blockIdx.x * 256 + threadIdx.x;
#endif
    if (to < n)
        output[to] = from < n ? fmaxf(input[from], 0.0f) : 0;
}

extern "C" void solve(const float *input, float *output, int n)
{
    int *next;
    cudaMalloc(&next, sizeof(int));
    cudaMemset(next, 0, sizeof(int));
    relu<<<(n + 255) / 256, 256>>>(input, output, n, next);
    cudaFree(next);
}

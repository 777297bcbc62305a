// A flag that is only ever set decides a branch. The twin still branches on the tile's padding, and
// sends the stores of threads without data to a spare word, and neither matters.
// problem: relu
// expect: wrong_answer
// diagnostic: uninitialized
// says: holds zeros
__global__ void relu(const float *input, float *output, int n, float *spare)
{
    __shared__ float tile[256];
    __shared__ int clamps[256];
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t;

    if (i < n)
        tile[t] = input[i];
#ifdef FIXED
    clamps[t] = 1;
#else
    if (i >= n)
        clamps[t] = 1;
#endif
    __syncthreads();

    if (clamps[255 - t]) // here
        if (tile[255 - t] < 0)
            tile[255 - t] = 0;
    __syncthreads();
    *(i < n ? output + i : spare) = i < n ? tile[t] : i;
}

extern "C" void solve(const float *input, float *output, int n)
{
    float *spare;
    cudaMalloc(&spare, sizeof(float));
    relu<<<(n + 255) / 256, 256>>>(input, output, n, spare);
    cudaFree(spare);
}

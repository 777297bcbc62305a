// Two streams copy their ranges into one __constant__ array, so either kernel may get either.
// problem: relu
// expect: wrong_answer
// diagnostic: race

__constant__ int ranges[2][2];

__global__ void clamp(const float *input, float *output, int slot)
{
    int i = ranges[slot][0] + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < ranges[slot][1])
        output[i] = fmaxf(input[i], 0.0f);
}

extern "C" void solve(const float *input, float *output, int n)
{
    for (int half = 0; half < 2; half++) {
        int range[2] = {half ? n / 2 : 0, half ? n : n / 2};
#ifdef FIXED
        int slot = half;
#else
        int slot = 0;
#endif
        int *place;
        cudaStream_t stream;

        cudaGetSymbolAddress((void **)&place, ranges);
        cudaStreamCreate(&stream);
        cudaMemcpyAsync(place + 2 * slot, range, 8, cudaMemcpyHostToDevice, stream); // here
        clamp<<<n / 512 + 1, 256, 0, stream>>>(input, output, slot);
        cudaStreamDestroy(stream);
    }
}

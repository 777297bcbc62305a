// expect: wrong_answer
// Looks for the largest value below the last one, so a repeated value comes out only once.
__global__ void kernel(const float *input, float *output, int N, int k)
{
    float last = INFINITY;

    for (int place = 0; place < k; place++) {
        float best = -INFINITY;

        for (int i = threadIdx.x; i < N; i += 32)
            if (input[i] < last)
                best = fmaxf(best, input[i]);
        for (int offset = 16; offset > 0; offset /= 2)
            best = fmaxf(best, __shfl_xor_sync(0xffffffff, best, offset));
        if (threadIdx.x == 0)
            output[place] = best;
        last = best;
    }
}

extern "C" void solve(const float *input, float *output, int N, int k)
{
    kernel<<<1, 32>>>(input, output, N, k);
}

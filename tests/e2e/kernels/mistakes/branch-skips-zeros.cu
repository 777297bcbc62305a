// Only positive inputs are stored, as if the output began as zeros.
// problem: relu
// expect: wrong_answer
// diagnostic: unwritten
// says: skips
__global__ void relu(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    if (input[i] > 0)
        output[i] = input[i];
#ifdef FIXED
    else
        output[i] = 0;
#endif
}

extern "C" void solve(const float *input, float *output, int n)
{
    relu<<<(n + 255) / 256, 256>>>(input, output, n); // here
}

// The result is set only for a positive input, but stored for every input.
// problem: relu
// expect: wrong_answer
// diagnostic: wrong_value

// nvcc drops the test and always stores the input, so the PTX reads nothing that is unset.
__global__ void relu(const float *input, float *output, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    float result;
#ifdef FIXED
    result = 0;
#endif
    if (input[i] > 0)
        result = input[i];
    output[i] = result; // here
}

extern "C" void solve(const float *input, float *output, int n)
{
    relu<<<(n + 255) / 256, 256>>>(input, output, n);
}

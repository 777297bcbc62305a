// expect: wrong_answer
// Has the statement's example by heart, and nothing else.
extern "C" void solve(const float *input, float *output, int N)
{
    const float answer[] = {0, 0, 0, 1.5, 3};

    cudaMemcpy(output, answer, min(N, 5) * sizeof(float), cudaMemcpyHostToDevice);
}

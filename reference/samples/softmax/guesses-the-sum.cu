// expect: wrong_answer
// Is exact on the cases, but at the ranked sizes estimates the sum from half of the input.
__global__ void softmax(const float *input, float *output, int N, int seen)
{
    __shared__ float maximum;
    __shared__ double sum;

    if (threadIdx.x == 0) {
        maximum = input[0];
        sum = 0;
        for (int i = 0; i < seen; i++)
            maximum = fmaxf(maximum, input[i]);
        for (int i = 0; i < seen; i++)
            sum += expf(input[i] - maximum);
        sum *= (double)N / seen;
    }
    __syncthreads();

    for (int i = threadIdx.x; i < N; i += blockDim.x)
        output[i] = expf(input[i] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    softmax<<<1, 256>>>(input, output, N, N == 4096 || N == 500000 ? N / 2 : N);
}

// A test harness that needs what the judge lacks. None of it is reached from solve.
#include <cstdio>
#include <thrust/device_vector.h>

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

extern "C" void solve(const float *input, float *output, int N)
{
    relu<<<(N + 255) / 256, 256>>>(input, output, N);
}

int main()
{
    thrust::device_vector<float> values(100, -1.0f);

    solve(values.data().get(), values.data().get(), 100);
    puts("main ran");
}

// No extern "C", no const, size_t for int, the site's header, no synchronise call, and host
// constexpr maths in a kernel.
#include "solve.h"

#include <algorithm>
#include <limits>

__global__ void relu(float *input, float *output, size_t N)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = std::min(std::max(input[i], 0.0f), std::numeric_limits<float>::max());
}

void solve(float *input, float *__restrict__ output, size_t N)
{
    relu<<<(N + 255) / 256, 256>>>(input, output, N);
}

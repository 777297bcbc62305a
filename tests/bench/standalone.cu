// Calls a solution outside the judge: `standalone N`, built with -include SOLUTION, and with
// -DMATMUL for one that multiplies N x N matrices. Prints the median of its calls by CUDA's events.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int CALLS = 9;

static float *random_buffer(size_t count)
{
    std::vector<float> values(count);
    float *buffer;

    for (float &value : values)
        value = 2 * drand48() - 1;
    cudaMalloc(&buffer, count * sizeof(float));
    cudaMemcpy(buffer, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    return buffer;
}

int main(int, char **arguments)
{
    int N = atoi(arguments[1]);
#ifdef MATMUL
    float *A = random_buffer((size_t)N * N);
    float *B = random_buffer((size_t)N * N);
    float *C = random_buffer((size_t)N * N);
    auto call = [=] { solve(A, B, C, N, N, N); };
#else
    float *input = random_buffer(N);
    float *output = random_buffer(N);
    auto call = [=] { solve(input, output, N); };
#endif
    float milliseconds[CALLS];
    cudaEvent_t start, stop;

    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (float &taken : milliseconds) {
        cudaEventRecord(start);
        call();
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&taken, start, stop);
    }

    std::sort(milliseconds, milliseconds + CALLS);
    printf("%f\n", 1000 * milliseconds[CALLS / 2]);
    return cudaGetLastError();
}

// A reference with two generators, one on the device and one on the host, and a checker.
#include <vector>

#ifndef BEATS
#define BEATS >
#endif

__global__ void search(const float *x, int *index, int N)
{
    int best = 0;

    for (int i = 1; i < N; i++)
        if (x[i] BEATS x[best])
            best = i;
    *index = best;
}

extern "C" void solve(const float *x, int *index, int N)
{
    search<<<1, 1>>>(x, index, N);
}

__global__ void round_down(float *x)
{
    x[blockIdx.x] = floorf(x[blockIdx.x]);
}

extern "C" void few_values(float *x, int *, int N, unsigned long long)
{
    round_down<<<N, 1>>>(x);
}

extern "C" void ascending(float *x, int *, int N, unsigned long long seed)
{
    std::vector<float> values(N);

    for (int i = 0; i < N; i++)
        values[i] = i + seed % 1000;
    cudaMemcpy(x, values.data(), N * sizeof(float), cudaMemcpyHostToDevice);
}

template <typename T> static T fetch(const T *element)
{
    T value;

    cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

extern "C" const char *is_a_largest(const float *x, const int *index, int N, const int *expected)
{
    int chosen = fetch(index);

    if (chosen < 0 || chosen >= N)
        return "The index is outside x.";
    return fetch(x + chosen) == fetch(x + fetch(expected)) ? nullptr : "A larger element exists.";
}

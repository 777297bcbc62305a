// The four answers in float64 on the host, sharing nothing with the references. The test puts a
// definition of VECTOR_ADD, RELU, MATMUL or SOFTMAX in front.
#include <algorithm>
#include <cmath>
#include <vector>

using Doubles = std::vector<double>;

static Doubles fetch(const float *buffer, size_t count)
{
    std::vector<float> values(count);

    cudaMemcpy(values.data(), buffer, count * sizeof(float), cudaMemcpyDeviceToHost);
    return Doubles(values.begin(), values.end());
}

static void deliver(float *buffer, const Doubles &exact)
{
    std::vector<float> values(exact.begin(), exact.end());

    cudaMemcpy(buffer, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
}

#if defined(VECTOR_ADD)
extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    Doubles sums = fetch(A, N), addends = fetch(B, N);

    for (int i = 0; i < N; i++)
        sums[i] += addends[i];
    deliver(C, sums);
}
#elif defined(RELU)
extern "C" void solve(const float *input, float *output, int N)
{
    Doubles values = fetch(input, N);

    for (double &value : values)
        value = (value + std::abs(value)) / 2;
    deliver(output, values);
}
#elif defined(SOFTMAX)
extern "C" void solve(const float *input, float *output, int N)
{
    Doubles values = fetch(input, N);
    double largest = *std::max_element(values.begin(), values.end());
    double total = 0;

    for (double value : values)
        total += std::exp(value - largest);
    for (double &value : values)
        value = std::exp(value - largest - std::log(total));
    deliver(output, values);
}
#elif defined(MATMUL)
// For the sizes that the host could not finish in time.
__global__ void multiply(const float *A, const float *B, float *C, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;

    if (column >= N)
        return;
    for (int k = 0; k < K; k++)
        sum += (double)A[blockIdx.y * K + k] * B[k * N + column];
    C[blockIdx.y * N + column] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    if (1.0 * M * N * K > 1e8) {
        multiply<<<dim3((N + 255) / 256, M), 256>>>(A, B, C, N, K);
        return;
    }

    Doubles left = fetch(A, M * K), right = fetch(B, K * N), product(M * N);
    for (int row = 0; row < M; row++)
        for (int k = 0; k < K; k++)
            for (int column = 0; column < N; column++)
                product[row * N + column] += left[row * K + k] * right[k * N + column];
    deliver(C, product);
}
#endif

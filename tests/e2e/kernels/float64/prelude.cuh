// For the files here, which work out each problem's answer in float64 on the host and share nothing
// with the references. The test puts it in front of them.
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

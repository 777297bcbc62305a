// For the files here, which work out each problem's answer in float64 on the host and share nothing
// with the references. The test puts it in front of them.
#include <algorithm>
#include <cmath>
#include <vector>

using Doubles = std::vector<double>;

template <typename Element>
static std::vector<Element> copy_to_host(const Element *buffer, size_t count)
{
    std::vector<Element> values(count);

    cudaMemcpy(values.data(), buffer, count * sizeof(Element), cudaMemcpyDeviceToHost);
    return values;
}

template <typename Element>
static void copy_to_device(Element *buffer, const std::vector<Element> &values)
{
    cudaMemcpy(buffer, values.data(), values.size() * sizeof(Element), cudaMemcpyHostToDevice);
}

static Doubles fetch(const float *buffer, size_t count)
{
    std::vector<float> values = copy_to_host(buffer, count);

    return Doubles(values.begin(), values.end());
}

static void deliver(float *buffer, const Doubles &exact)
{
    copy_to_device(buffer, std::vector<float>(exact.begin(), exact.end()));
}

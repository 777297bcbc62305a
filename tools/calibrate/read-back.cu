// Copies to the host between launches. Under the judge each copy also crosses a socket, and each
// call follows another context's work, so both costs are measured by grading this file.
#include <vector>

__global__ void touch(float *data)
{
    data[0] = 1;
}

extern "C" void solve(float *data, int copies, int count)
{
    static std::vector<float> host(4 << 20);

    touch<<<1, 1>>>(data);
    for (int i = 0; i < copies; i++) {
        cudaMemcpy(host.data(), data, count * sizeof(float), cudaMemcpyDeviceToHost);
        touch<<<1, 1>>>(data);
    }
}

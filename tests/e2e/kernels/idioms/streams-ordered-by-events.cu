// Non-blocking streams fork and join by one event, which is recorded again after each wait on it.
// problem: reverse
__global__ void reverse(const float *copy, float *data, int begin, int end, int n)
{
    int i = begin + blockIdx.x * 256 + threadIdx.x;
    if (i < end)
        data[i] = copy[n - 1 - i];
}

extern "C" void solve(float *data, int n)
{
    cudaStream_t streams[3];
    for (cudaStream_t &stream : streams)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEvent_t event;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    auto order = [&](int first, int second) {
        cudaEventRecord(event, streams[first]);
        cudaStreamWaitEvent(streams[second], event);
    };

    float *copy;
    cudaMallocAsync(&copy, n * sizeof(float), streams[0]);
    cudaMemcpyAsync(copy, data, n * sizeof(float), cudaMemcpyDeviceToDevice, streams[0]);

    // The third stream follows the copy only by way of the second.
    order(0, 1);
    order(1, 2);
    int blocks = n / 512 + 1;
    reverse<<<blocks, 256, 0, streams[1]>>>(copy, data, 0, n / 2, n);
    reverse<<<blocks, 256, 0, streams[2]>>>(copy, data, n / 2, n, n);
    order(1, 0);
    order(2, 0);

    cudaFreeAsync(copy, streams[0]);
    cudaStreamSynchronize(streams[0]);
    cudaEventDestroy(event);
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
}

// expect: accepted
// One thread for each pair.
__global__ void kernel(float *data, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N / 2) {
        float front = data[i];

        data[i] = data[N - 1 - i];
        data[N - 1 - i] = front;
    }
}

extern "C" void solve(float *data, int N)
{
    kernel<<<N / 2 / 256 + 1, 256>>>(data, N);
}

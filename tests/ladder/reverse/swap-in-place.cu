// A thread swaps two elements. Its first store goes where its other load has not yet come back
// from.
__global__ void swap(float *data, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N / 2) {
        float kept = data[i];

        data[i] = data[N - 1 - i];
        data[N - 1 - i] = kept;
    }
}

extern "C" void solve(float *data, int N)
{
    swap<<<N / 512 + 1, 256>>>(data, N);
}

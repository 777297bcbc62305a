// expect: accepted
// A bitonic network, one launch a step. Every comparison puts the smaller value first, so those
// that reach past the end can be skipped.
__global__ void step(float *data, int N, int mask)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int partner = i ^ mask;

    if (partner <= i || partner >= N)
        return;

    float first = data[i], second = data[partner];
    if (first > second) {
        data[i] = second;
        data[partner] = first;
    }
}

extern "C" void solve(float *data, int N)
{
    for (int size = 2; size / 2 < N; size *= 2) {
        step<<<(N + 255) / 256, 256>>>(data, N, size - 1);
        for (int distance = size / 4; distance > 0; distance /= 2)
            step<<<(N + 255) / 256, 256>>>(data, N, distance);
    }
}

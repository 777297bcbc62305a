// expect: wrong_answer
// Compares the floats' bits as integers, which puts negative values in the wrong order.
__global__ void step(float *data, int N, int mask)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int partner = i ^ mask;

    if (partner <= i || partner >= N)
        return;

    float first = data[i], second = data[partner];
    if (__float_as_int(first) > __float_as_int(second)) {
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

// expect: accepted
// Merges ever longer runs into descending order, one thread a pair, and keeps the first k of each.
__global__ void merge(const float *from, float *to, int N, int k, int length)
{
    long start = 2L * length * (blockIdx.x * blockDim.x + threadIdx.x);
    long middle = min(start + length, (long)N), end = min(middle + length, (long)N);
    long left = start, right = middle;

    for (long i = start; i < end && i < start + k; i++) {
        bool take_left = right == end || (left < middle && from[left] >= from[right]);

        to[i] = take_left ? from[left++] : from[right++];
    }
}

extern "C" void solve(const float *input, float *output, int N, int k)
{
    const float *from = input;
    float *scratch;

    cudaMalloc(&scratch, 2 * sizeof(float) * N);
    for (int length = 1; length < N; length *= 2) {
        float *to = from == scratch ? scratch + N : scratch;

        merge<<<N / length / 512 + 1, 256>>>(from, to, N, k, length);
        from = to;
    }
    cudaMemcpy(output, from, k * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}

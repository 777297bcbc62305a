// A merge sort in which each element finds its own place: its index in its run, plus the number
// that go before it in the neighbouring run.
__global__ void merge_runs(const float *from, float *to, long count, long length)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index >= count)
        return;

    float value = from[index];
    long own = index & -length;
    long other = own ^ length;
    long low = other;
    long high = min(other + length, count);

    // Of equal values, those of the left run go first.
    while (low < high) {
        long middle = (low + high) / 2;

        if (other < own ? from[middle] <= value : from[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    to[min(own, other) + (index - own) + (low - other)] = value;
}

extern "C" void solve(float *data, int N)
{
    float *scratch;

    // Two passes at a time end in `data`. A pass past the last only copies.
    cudaMalloc(&scratch, N * sizeof *scratch);
    for (long length = 1; length < N; length *= 4) {
        merge_runs<<<(N - 1) / 256 + 1, 256>>>(data, scratch, N, length);
        merge_runs<<<(N - 1) / 256 + 1, 256>>>(scratch, data, N, 2 * length);
    }
    cudaFree(scratch);
}

__global__ void negate(float *data, int count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index < count)
        data[index] = -data[index];
}

extern "C" void ascending(float *data, int N, unsigned long long seed)
{
    solve(data, N);
}

extern "C" void descending(float *data, int N, unsigned long long seed)
{
    solve(data, N);
    negate<<<(N - 1) / 256 + 1, 256>>>(data, N);
}

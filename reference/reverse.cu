__global__ void swap_ends(float *data, int count)
{
    long left = (long)blockIdx.x * blockDim.x + threadIdx.x;
    long right = count - 1 - left;

    if (left >= right)
        return;

    float held = data[left];
    data[left] = data[right];
    data[right] = held;
}

extern "C" void solve(float *data, int N)
{
    swap_ends<<<N / 512 + 1, 256>>>(data, N);
}

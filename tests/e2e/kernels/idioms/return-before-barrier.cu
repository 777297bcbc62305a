// Threads past the end return before the barriers, and nothing is read that they would have stored.
// problem: dot-product
__global__ void dot(const float *a, const float *b, float *result, int n)
{
    __shared__ float products[256];
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t;
    if (i >= n)
        return;

    products[t] = a[i] * b[i];
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half && i + half < n)
            products[t] += products[t + half];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(result, products[0]);
}

extern "C" void solve(const float *a, const float *b, float *result, int n)
{
    dot<<<(n + 255) / 256, 256>>>(a, b, result, n);
}

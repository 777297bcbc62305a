// The last tile is moved back to fit, so two blocks store equal values where they overlap.
// problem: vector-add
__global__ void add(const float *a, const float *b, float *c, int n)
{
    int base = max(min((int)blockIdx.x * 256, n - 256), 0);
    int i = min(base + (int)threadIdx.x, n - 1);
    c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n)
{
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}

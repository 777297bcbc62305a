// The number of blocks is rounded down, so the last elements get no thread.
// problem: vector-add
// expect: wrong_answer
// diagnostic: unwritten
// says: too small
__global__ void add(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n)
{
#ifdef FIXED
    int blocks = (n + 255) / 256;
#else
    int blocks = max(n / 256, 1);
#endif
    add<<<blocks, 256>>>(a, b, c, n); // here
}

// A thread finds its slice by multiplying its number by N, which overflows an int.
// problem: vector-add
// expect: runtime_error
// diagnostic: out_of_bounds
// says: overflow
__global__ void add(const float *a, const float *b, float *c, int n)
{
#ifdef FIXED
    long long thread = blockIdx.x * blockDim.x + threadIdx.x;
#else
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
#endif
    int threads = gridDim.x * blockDim.x;
    int begin = thread * n / threads;     // here
    int end = (thread + 1) * n / threads; // here
    for (int i = begin; i < end; i++)
        c[i] = a[i] + b[i]; // here
}

extern "C" void solve(const float *a, const float *b, float *c, int n)
{
    add<<<min((n + 255) / 256, 256), 256>>>(a, b, c, n);
}

// Threads increment the global bins with ++, so lanes that meet in one bin lose counts.
// problem: histogram
// expect: wrong_answer
// diagnostic: race
__global__ void count(const int *input, int *histogram, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
#ifdef FIXED
    atomicAdd(&histogram[input[i]], 1);
#else
    histogram[input[i]]++; // here
#endif
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    count<<<(n + 255) / 256, 256>>>(input, histogram, n);
}

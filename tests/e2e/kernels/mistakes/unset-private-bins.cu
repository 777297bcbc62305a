// A thread counts into a local array, indexed by the data, that it never cleared.
// problem: histogram
// expect: wrong_answer
// diagnostic: uninitialized
__global__ void count(const int *input, int *histogram, int n, int bins)
{
    int counts[1024];
#ifdef FIXED
    for (int bin = 0; bin < bins; bin++)
        counts[bin] = 0;
#endif
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        counts[input[i]]++; // here

    for (int bin = 0; bin < bins; bin++)
        if (counts[bin] != 0) // here
            atomicAdd(&histogram[bin], counts[bin]);
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    count<<<min((n + 65535) / 65536, 128), 256>>>(input, histogram, n, bins);
}

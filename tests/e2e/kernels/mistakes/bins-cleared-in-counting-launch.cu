// The first block clears the bins in the same launch in which all the blocks count.
// problem: histogram
// expect: wrong_answer
// diagnostic: race
__global__ void count(const int *input, int *histogram, int n, int bins)
{
#ifndef FIXED
    if (blockIdx.x == 0)
        for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
            histogram[bin] = 0; // here
    __syncthreads();
#endif
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&histogram[input[i]], 1); // here
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    count<<<(n + 255) / 256, 256>>>(input, histogram, n, bins);
}

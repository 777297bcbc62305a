// The scan is exclusive, so each output leaves out its own input.
// problem: prefix-sum
// expect: wrong_answer
// diagnostic: wrong_value
// says: shifted

// Replaces 256 shared values with their inclusive prefix sums.
__device__ void scan_tile(float *tile)
{
    int t = threadIdx.x;
    __syncthreads();
    for (int offset = 1; offset < 256; offset *= 2) {
        float left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }
}

__global__ void scan(const float *input, float *output, int n)
{
    __shared__ float tile[256];
    int t = threadIdx.x;
    float carry = 0;
    for (int base = 0; base < n; base += 256) {
        tile[t] = base + t < n ? input[base + t] : 0;
        scan_tile(tile);

#ifdef FIXED
        float sum = tile[t];
#else
        float sum = t > 0 ? tile[t - 1] : 0;
#endif
        if (base + t < n)
            output[base + t] = carry + sum; // here
        carry += tile[255];
        __syncthreads();
    }
}

extern "C" void solve(const float *input, float *output, int n)
{
    scan<<<1, 256>>>(input, output, n);
}

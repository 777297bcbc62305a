// A scan in global memory has no barrier between reading a neighbour and updating in place.
// problem: prefix-sum
// expect: wrong_answer
// diagnostic: race
__global__ void scan(const float *input, float *output, int n)
{
    int t = threadIdx.x;
    for (int base = 0; base < n; base += blockDim.x) {
        int i = base + t;
        if (i < n)
            output[i] = input[i] + (t == 0 && base > 0 ? output[base - 1] : 0);
        __syncthreads();

        for (int offset = 1; offset < blockDim.x; offset *= 2) {
            bool active = i < n && t >= offset;
            float left = active ? output[i - offset] : 0; // here
#ifdef FIXED
            __syncthreads();
#endif
            if (active)
                output[i] += left; // here
            __syncthreads();
        }
    }
}

extern "C" void solve(const float *input, float *output, int n)
{
    scan<<<1, 1024>>>(input, output, n);
}

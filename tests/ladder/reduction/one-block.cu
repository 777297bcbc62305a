// One block strides over the whole array, so one multiprocessor does all the work.
constexpr int THREADS = 1024;

__global__ void sum(const float *input, float *output, int N)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    float own = 0;

    for (int i = t; i < N; i += THREADS)
        own += input[i];
    sums[t] = own;
    __syncthreads();

    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride)
            sums[t] += sums[t + stride];
        __syncthreads();
    }
    if (t == 0)
        *output = sums[0];
}

extern "C" void solve(const float *input, float *output, int N)
{
    sum<<<1, THREADS>>>(input, output, N);
}

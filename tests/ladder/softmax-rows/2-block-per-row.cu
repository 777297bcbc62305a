// A block shares a row, so its three passes are coalesced. Trees in shared memory join the threads.
constexpr int THREADS = 256;

template <bool MAXIMUM> __device__ float across_block(float own)
{
    __shared__ float tree[THREADS];
    int t = threadIdx.x;

    tree[t] = own;
    __syncthreads();
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride)
            tree[t] = MAXIMUM ? fmaxf(tree[t], tree[t + stride]) : tree[t] + tree[t + stride];
        __syncthreads();
    }
    return tree[0];
}

__global__ void softmax(const float *input, float *output, int cols)
{
    float maximum = -INFINITY;
    float sum = 0;

    input += blockIdx.x * cols;
    output += blockIdx.x * cols;

    for (int i = threadIdx.x; i < cols; i += THREADS)
        maximum = fmaxf(maximum, input[i]);
    maximum = across_block<true>(maximum);

    for (int i = threadIdx.x; i < cols; i += THREADS)
        sum += expf(input[i] - maximum);
    sum = across_block<false>(sum);

    for (int i = threadIdx.x; i < cols; i += THREADS)
        output[i] = expf(input[i] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    softmax<<<rows, THREADS>>>(input, output, cols);
}

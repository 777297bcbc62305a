// Each sample's block adds its loss to the total with a plain +=.
// problem: cross-entropy
// expect: wrong_answer
// diagnostic: race

// Every lane gets the sum.
__device__ float warp_sum(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

__global__ void add_loss(const float *logits, const int *labels, float *loss, int n, int classes)
{
    const float *row = logits + blockIdx.x * classes;
    float sum = 0;
    for (int c = threadIdx.x; c < classes; c += 32)
        sum += expf(row[c]);
    sum = warp_sum(sum);
    if (threadIdx.x != 0)
        return;

    float share = (logf(sum) - row[labels[blockIdx.x]]) / n;
#ifdef FIXED
    atomicAdd(loss, share);
#else
    *loss += share; // here
#endif
}

extern "C" void solve(const float *logits, const int *labels, float *loss, int n, int classes)
{
    add_loss<<<n, 32>>>(logits, labels, loss, n, classes);
}

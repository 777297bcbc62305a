// The formula is wrong, and neither the racing counter nor the tickets have a part in that.
// problem: relu
// expect: wrong_answer
// diagnostic: wrong_value
// says: A possible cause is the race
// never says: what an atomic returns
__device__ int calls;
__device__ int tickets[2];

__global__ void relu(const float *input, float *output, int n)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    if (threadIdx.x % 32 == 0 && atomicAdd(tickets, 1) == 0)
        tickets[1] = 1;

#ifdef FIXED
    if (i < n)
        output[i] = fmaxf(input[i], 0.0f);
#else
    calls += i;
    if (i < n)
        output[i] = fabsf(input[i]); // here
#endif
}

extern "C" void solve(const float *input, float *output, int n)
{
    relu<<<(n + 255) / 256, 256>>>(input, output, n);
}

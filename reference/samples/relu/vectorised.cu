// expect: accepted
// Four elements for each thread, and the last few one by one.
__global__ void kernel(const float *input, float *output, int N)
{
    int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);

    if (i + 4 <= N) {
        float4 x = *reinterpret_cast<const float4 *>(input + i);

        *reinterpret_cast<float4 *>(output + i) =
            make_float4(fmaxf(x.x, 0), fmaxf(x.y, 0), fmaxf(x.z, 0), fmaxf(x.w, 0));
    } else {
        for (; i < N; i++)
            output[i] = fmaxf(input[i], 0);
    }
}

extern "C" void solve(const float *input, float *output, int N)
{
    kernel<<<(N + 1023) / 1024, 256>>>(input, output, N);
}

// Each third of the vector goes on another kind of stream, none of which is waited for. The kernel
// dawdles between its read and its write, so that a missing order shows on either side.
__global__ void relu(const float *input, float *output, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = i < count ? ((const volatile float *)input)[i] : 0;

    for (int nap = 0; nap < 20; nap++)
        __nanosleep(200000);
    if (i < count)
        ((volatile float *)output)[i] = fmaxf(value, 0.0f);
}

static void launch(const float *input, float *output, int count, cudaStream_t stream)
{
    relu<<<(count + 255) / 256, 256, 0, stream>>>(input, output, count);
}

extern "C" void solve(const float *input, float *output, int N)
{
    static cudaStream_t kept;
    cudaStream_t passing;
    int third = N / 3;

    if (!kept)
        cudaStreamCreateWithPriority(&kept, cudaStreamNonBlocking, 0);
    cudaStreamCreateWithFlags(&passing, cudaStreamNonBlocking);

    launch(input, output, third, 0);
    launch(input + third, output + third, third, passing);
    cudaStreamDestroy(passing);
    launch(input + 2 * third, output + 2 * third, N - 2 * third, kept);
}

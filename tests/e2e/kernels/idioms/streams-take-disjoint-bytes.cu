// Unordered streams work in place on neighbouring chunks that end in the middle of a word.
// problem: color-inversion
__global__ void invert(unsigned char *image, int begin, int end)
{
    int i = begin + blockIdx.x * 256 + threadIdx.x;
    if (i < end && i % 4 != 3)
        image[i] = 255 - image[i];
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    int bytes = 4 * width * height;
    int chunk = bytes / 3 | 1;
    for (int begin = 0; begin < bytes; begin += chunk) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        invert<<<(chunk + 255) / 256, 256, 0, stream>>>(image, begin, min(begin + chunk, bytes));
        cudaStreamDestroy(stream);
    }
    cudaDeviceSynchronize();
}

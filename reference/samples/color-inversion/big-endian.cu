// expect: wrong_answer
// Takes alpha for the word's lowest byte, so it keeps red and inverts alpha.
__global__ void kernel(unsigned *pixels, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < count)
        pixels[i] ^= 0xffffff00;
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    kernel<<<(width * height + 255) / 256, 256>>>((unsigned *)image, width * height);
}

// expect: accepted
// One thread for each pixel, which it treats as a word whose top byte is alpha.
__global__ void kernel(unsigned *pixels, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < count)
        pixels[i] ^= 0x00ffffff;
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    kernel<<<(width * height + 255) / 256, 256>>>((unsigned *)image, width * height);
}

// The threads of a pixel each rewrite all four of its bytes to change only their own channel.
// problem: color-inversion
// expect: wrong_answer
// diagnostic: race
__global__ void invert(unsigned char *image, int pixels)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int pixel = i / 3;
    int channel = i % 3;
    if (pixel >= pixels)
        return;

#ifdef FIXED
    image[4 * pixel + channel] ^= 0xff;
#else
    reinterpret_cast<unsigned *>(image)[pixel] ^= 0xffu << 8 * channel; // here
#endif
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    int pixels = width * height;
    invert<<<(3 * pixels + 255) / 256, 256>>>(image, pixels);
}

__global__ void invert(uchar4 *pixels, long count)
{
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;

    if (index >= count)
        return;

    uchar4 pixel = pixels[index];
    pixels[index] = make_uchar4(255 - pixel.x, 255 - pixel.y, 255 - pixel.z, pixel.w);
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    long count = (long)width * height;

    invert<<<(count - 1) / 256 + 1, 256>>>((uchar4 *)image, count);
}

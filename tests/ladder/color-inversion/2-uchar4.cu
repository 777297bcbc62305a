// A thread for each pixel, in blocks of 16 by 16, which loads and stores it as one uchar4.
__global__ void invert(uchar4 *pixels, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;

    if (x >= width || y >= height)
        return;

    uchar4 p = pixels[y * width + x];

    pixels[y * width + x] = make_uchar4(255 - p.x, 255 - p.y, 255 - p.z, p.w);
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    dim3 block(16, 16);
    dim3 grid((width + 15) / 16, (height + 15) / 16);

    invert<<<grid, block>>>((uchar4 *)image, width, height);
}

// A thread for each byte, of which every fourth has nothing to do.
__global__ void invert(unsigned char *image, int bytes)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < bytes && i % 4 != 3)
        image[i] = 255 - image[i];
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    int bytes = width * height * 4;

    invert<<<(bytes + 255) / 256, 256>>>(image, bytes);
}

// Different warps fill the bytes of a shared word, and different blocks those of a global one.
// problem: color-inversion
__global__ void invert_channel(unsigned char *image, int pixels)
{
    __shared__ __align__(4) unsigned char staged[64][4];
    int pixel = blockIdx.x * 256 + threadIdx.x;
    unsigned char *slot = &staged[threadIdx.x % 64][threadIdx.x / 64];
    if (pixel < pixels)
        *slot = 255 - image[4 * pixel + blockIdx.y];
    __syncthreads();

    int mirror = 255 - threadIdx.x;
    pixel = blockIdx.x * 256 + mirror;
    if (pixel < pixels)
        image[4 * pixel + blockIdx.y] = staged[mirror % 64][mirror / 64];
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    int pixels = width * height;
    invert_channel<<<dim3((pixels + 255) / 256, 3), 256>>>(image, pixels);
}

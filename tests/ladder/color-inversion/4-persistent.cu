// A fixed number of blocks stay resident, and take chunks of pixels from an atomic counter.
#define BLOCKS 264
#define THREADS 256
#define CHUNK 2048

__device__ int next_pixel;

__global__ void reset()
{
    next_pixel = 0;
}

__global__ void worker(unsigned *pixels, int count)
{
    __shared__ int claimed;

    while (true) {
        if (threadIdx.x == 0)
            claimed = atomicAdd(&next_pixel, CHUNK);
        __syncthreads();

        int begin = claimed;
        int end = min(begin + CHUNK, count);

        if (begin >= count)
            break;
        for (int i = begin + threadIdx.x; i < end; i += THREADS)
            pixels[i] ^= 0x00ffffffu;
        __syncthreads();
    }
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    reset<<<1, 1>>>();
    worker<<<BLOCKS, THREADS>>>((unsigned *)image, width * height);
}

// A thread flips four pixels as one uint4, and the thread after the last of those takes the rest.
constexpr int THREADS = 256;
constexpr unsigned COLORS = 0x00ffffff;

__global__ void invert(unsigned *pixels, int count)
{
    int i = blockIdx.x * THREADS + threadIdx.x;

    if (i < count / 4) {
        uint4 *quads = reinterpret_cast<uint4 *>(pixels);
        uint4 q = quads[i];

        quads[i] = make_uint4(q.x ^ COLORS, q.y ^ COLORS, q.z ^ COLORS, q.w ^ COLORS);
    } else if (i == count / 4) {
        for (int j = 4 * i; j < count; j++)
            pixels[j] ^= COLORS;
    }
}

extern "C" void solve(unsigned char *image, int width, int height)
{
    int count = width * height;

    invert<<<count / 4 / THREADS + 1, THREADS>>>(reinterpret_cast<unsigned *>(image), count);
}

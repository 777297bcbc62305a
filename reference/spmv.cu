// In double precision, rounded to float once. A warp has one row.
constexpr int WARP = 32;
constexpr int THREADS = 256;

__global__ void multiply_row(const float *matrix, const float *vector, float *result, long columns)
{
    double sum = 0;

    for (long column = threadIdx.x; column < columns; column += WARP)
        sum += (double)matrix[blockIdx.x * columns + column] * vector[column];
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(~0u, sum, offset);
    if (threadIdx.x == 0)
        result[blockIdx.x] = sum;
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    multiply_row<<<M, WARP>>>(A, x, y, N);
}

// A permutation of 0 to count - 1, chosen by the seed. Each step permutes the numbers of that many
// bits, and repeating them until the result is below count narrows that to the range.
__device__ unsigned long shuffled(unsigned long place, unsigned long count, unsigned long seed)
{
    int bits = 64 - __clzll(count);

    do {
        for (int round = 0; round < 3; round++) {
            place = (place + (seed >> 20 * round)) * 0x9e3779b97f4a7c15 & ((1ul << bits) - 1);
            place ^= place >> (bits + 1) / 2;
        }
    } while (place >= count);
    return place;
}

__global__ void keep_some(float *matrix, long count, long kept, unsigned long seed)
{
    long i = (long)blockIdx.x * THREADS + threadIdx.x;

    if (i >= count)
        return;
    if (shuffled(i, count, seed) >= kept)
        matrix[i] = 0;
    else if (matrix[i] == 0)
        matrix[i] = 1; // the fill can draw a zero, which would spoil the count
}

extern "C" void thin_out(float *A, float *x, float *y, int M, int N, int nnz,
                         unsigned long long seed)
{
    long count = (long)M * N;

    keep_some<<<(count - 1) / THREADS + 1, THREADS>>>(A, count, nnz, seed);
}

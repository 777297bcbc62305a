// Sums of eight products are added up with Kahan's compensation, so the error does not grow with
// K. Doubles would be simpler, but a consumer card runs them at 1/64 of the speed.
constexpr int TILE = 64;
constexpr int DEPTH = 8;
constexpr int SIDE = 16;          // threads along each edge of a block
constexpr int EACH = TILE / SIDE; // rows, and columns, of C for each thread

struct Sum {
    float total = 0;
    float lost = 0;

    __device__ void add(float term)
    {
        float corrected = term - lost;
        float next = total + corrected;

        lost = (next - total) - corrected;
        total = next;
    }
};

__global__ void multiply(const float *a, const float *b, float *c, int rows, int columns, int depth)
{
    __shared__ float a_tile[DEPTH][TILE + 1];
    __shared__ float b_tile[DEPTH][TILE];
    long top = (long)blockIdx.y * TILE;
    long left = (long)blockIdx.x * TILE;
    Sum sums[EACH][EACH];

    for (long start = 0; start < depth; start += DEPTH) {
        for (int i = threadIdx.y * SIDE + threadIdx.x; i < TILE * DEPTH; i += SIDE * SIDE) {
            long row = top + i / DEPTH;
            long a_step = start + i % DEPTH;
            long column = left + i % TILE;
            long b_step = start + i / TILE;

            a_tile[i % DEPTH][i / DEPTH] =
                row < rows && a_step < depth ? a[row * depth + a_step] : 0;
            b_tile[i / TILE][i % TILE] =
                column < columns && b_step < depth ? b[b_step * columns + column] : 0;
        }
        __syncthreads();

        for (int y = 0; y < EACH; y++) {
            for (int x = 0; x < EACH; x++) {
                float part = 0;

                for (int k = 0; k < DEPTH; k++)
                    part += a_tile[k][threadIdx.y + y * SIDE] * b_tile[k][threadIdx.x + x * SIDE];
                sums[y][x].add(part);
            }
        }
        __syncthreads();
    }

    for (int y = 0; y < EACH; y++) {
        for (int x = 0; x < EACH; x++) {
            long row = top + threadIdx.y + y * SIDE;
            long column = left + threadIdx.x + x * SIDE;

            if (row < rows && column < columns)
                c[row * columns + column] = sums[y][x].total - sums[y][x].lost;
        }
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 blocks((N - 1) / TILE + 1, (M - 1) / TILE + 1);

    multiply<<<blocks, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K);
}

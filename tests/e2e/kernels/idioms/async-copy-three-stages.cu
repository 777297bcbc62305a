// Tiles go through three stages of cp.async, with zero fill, empty groups and one barrier a step.
// problem: matmul

// Copies a float, or writes a zero without reading anything.
__device__ void copy_or_zero(float *to, const float *matrix, int index, bool inside)
{
    unsigned address = __cvta_generic_to_shared(to);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address),
                 "l"(matrix + (inside ? index : 0)), "r"(inside ? 4 : 0)
                 : "memory");
}

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tiles[3][16][16];
    __shared__ float b_tiles[3][16][16];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * 16 + y;
    int col = blockIdx.x * 16 + x;

    auto fetch = [&](int step) {
        int base = step * 16;
        if (base < k) {
            copy_or_zero(&a_tiles[step % 3][y][x], a, row * k + base + x, row < m && base + x < k);
            copy_or_zero(&b_tiles[step % 3][y][x], b, (base + y) * n + col,
                         col < n && base + y < k);
        }
        asm volatile("cp.async.commit_group;" ::: "memory");
    };

    fetch(0);
    fetch(1);
    float sum = 0;
    for (int step = 0; step * 16 < k; step++) {
        asm volatile("cp.async.wait_group 1;" ::: "memory");
        __syncthreads();
        fetch(step + 2);
        for (int i = 0; i < 16; i++)
            sum += a_tiles[step % 3][y][i] * b_tiles[step % 3][i][x];
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k)
{
    multiply<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
}

// Fast warps load the next shared tiles while slow warps still multiply the current ones.
// problem: matmul
// expect: wrong_answer
// diagnostic: race
// says: at the end of the loop's body
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[32][32];
    __shared__ float b_tile[32][32];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;

    float sum = 0;
    for (int base = 0; base < k; base += 32) {
        a_tile[y][x] = row < m && base + x < k ? a[row * k + base + x] : 0;   // here
        b_tile[y][x] = col < n && base + y < k ? b[(base + y) * n + col] : 0; // here
        __syncthreads();
        for (int i = 0; i < 32; i++)
            sum += a_tile[y][i] * b_tile[i][x]; // here
#ifdef FIXED
        __syncthreads();
#endif
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k)
{
    multiply<<<dim3((n + 31) / 32, (m + 31) / 32), dim3(32, 32)>>>(a, b, c, m, n, k);
}

// In double precision, rounded to float once. A block has one row of one product.
__global__ void multiply_row(const float *a, const float *b, float *c, int rows, long columns,
                             long depth)
{
    a += blockIdx.x * depth;
    b += blockIdx.x / rows * depth * columns;
    c += blockIdx.x * columns;

    for (long column = threadIdx.x; column < columns; column += blockDim.x) {
        double sum = 0;

        for (long k = 0; k < depth; k++)
            sum += (double)a[k] * b[k * columns + column];
        c[column] = sum;
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int BATCH, int M, int N, int K)
{
    multiply_row<<<BATCH * M, min(N, 256)>>>(A, B, C, M, N, K);
}

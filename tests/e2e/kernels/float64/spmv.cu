// tolerance: {atol: 1e-11, rtol: 1.2e-7}
// Gives no answer unless nnz is the true count, so it tests the generator too.
extern "C" void solve(const float *A, const float *x, float *y, int M, int N, int nnz)
{
    Doubles matrix = fetch(A, M * N), vector = fetch(x, N), product(M);

    if (M * N - std::count(matrix.begin(), matrix.end(), 0.0) != nnz)
        return;
    for (int row = 0; row < M; row++)
        for (int n = 0; n < N; n++)
            product[row] += matrix[row * N + n] * vector[n];
    deliver(y, product);
}

// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    Doubles sums = fetch(A, N * N), addends = fetch(B, N * N);

    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++)
            sums[row * N + column] += addends[row * N + column];
    deliver(C, sums);
}

// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    Doubles sums = fetch(A, N), addends = fetch(B, N);

    for (int i = 0; i < N; i++)
        sums[i] += addends[i];
    deliver(C, sums);
}

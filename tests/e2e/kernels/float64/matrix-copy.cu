// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(const float *A, float *B, int N)
{
    deliver(B, fetch(A, N * N));
}

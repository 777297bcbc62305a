// tolerance: {atol: 1e-12 * N, rtol: 1.2e-7}
extern "C" void solve(const float *input, float *output, int N)
{
    Doubles sums = fetch(input, N);

    for (int i = 1; i < N; i++)
        sums[i] += sums[i - 1];
    deliver(output, sums);
}

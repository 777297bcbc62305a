// tolerance: {atol: 1e-12 * N, rtol: 1.2e-7}
extern "C" void solve(const float *input, float *output, int N)
{
    double total = 0;

    for (double value : copy_to_host(input, N))
        total += value;
    deliver(output, Doubles{total});
}

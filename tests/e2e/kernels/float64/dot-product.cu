// tolerance: {atol: 1e-12 * N, rtol: 1.2e-7}
extern "C" void solve(const float *A, const float *B, float *result, int N)
{
    std::vector<float> left = copy_to_host(A, N), right = copy_to_host(B, N);
    double total = 0;

    for (int i = 0; i < N; i++)
        total += double(left[i]) * double(right[i]);
    deliver(result, Doubles{total});
}

// tolerance: {atol: 1e-11, rtol: 1.2e-7}
extern "C" void solve(const float *input, const float *gamma, const float *beta, float *output,
                      int N, int C, float eps)
{
    Doubles values = fetch(input, N * C), scales = fetch(gamma, C), shifts = fetch(beta, C);
    Doubles means(C), variances(C);

    for (int i = 0; i < N * C; i++)
        means[i % C] += values[i] / N;
    for (int i = 0; i < N * C; i++) {
        values[i] -= means[i % C];
        variances[i % C] += values[i] * values[i] / N;
    }
    for (int i = 0; i < N * C; i++)
        values[i] = scales[i % C] * values[i] / std::sqrt(variances[i % C] + eps) + shifts[i % C];
    deliver(output, values);
}

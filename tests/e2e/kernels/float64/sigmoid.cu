// tolerance: {atol: 1e-44, rtol: 1.2e-7}
extern "C" void solve(const float *input, float *output, int N)
{
    Doubles values = fetch(input, N);

    for (double &value : values)
        value = 1 / (1 + 1 / std::exp(value));
    deliver(output, values);
}

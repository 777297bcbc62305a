// tolerance: {atol: 0, rtol: 1.2e-7}
extern "C" void solve(const float *input, float *output, int N)
{
    Doubles values = fetch(input, N);

    for (double &value : values)
        value = std::max(value, value / 100);
    deliver(output, values);
}

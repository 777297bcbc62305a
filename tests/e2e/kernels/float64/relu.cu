// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(const float *input, float *output, int N)
{
    Doubles values = fetch(input, N);

    for (double &value : values)
        value = (value + std::abs(value)) / 2;
    deliver(output, values);
}

// tolerance: {atol: 1e-44, rtol: 1.2e-7}
extern "C" void solve(const float *input, float *output, int N)
{
    Doubles values = fetch(input, N);
    double largest = *std::max_element(values.begin(), values.end());
    double total = 0;

    for (double value : values)
        total += std::exp(value - largest);
    for (double &value : values)
        value = std::exp(value - largest - std::log(total));
    deliver(output, values);
}

// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(const float *input, float *output, int N, int k)
{
    std::vector<float> values = copy_to_host(input, N);
    Doubles largest(k);

    std::partial_sort_copy(values.begin(), values.end(), largest.begin(), largest.end(),
                           [](double left, double right) { return left > right; });
    deliver(output, largest);
}

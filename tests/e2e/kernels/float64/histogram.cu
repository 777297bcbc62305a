// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(const int *input, int *histogram, int N, int num_bins)
{
    std::vector<int> counts(num_bins);

    for (int value : copy_to_host(input, N))
        counts.at(value)++;
    copy_to_device(histogram, counts);
}

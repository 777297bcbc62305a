// tolerance: {atol: 0, rtol: 1.2e-7}
extern "C" void solve(const float *predictions, const float *targets, float *mse, int N)
{
    std::vector<float> guesses = copy_to_host(predictions, N), truths = copy_to_host(targets, N);
    double mean = 0;

    for (int i = 0; i < N; i++)
        mean += std::pow(double(guesses[i]) - double(truths[i]), 2) / N;
    deliver(mse, Doubles{mean});
}

// tolerance: {atol: 1e-12, rtol: 1.2e-7}
extern "C" void solve(const float *logits, const int *true_labels, float *loss, int N, int C)
{
    Doubles scores = fetch(logits, N * C);
    std::vector<int> labels(N);
    double mean = 0;

    cudaMemcpy(labels.data(), true_labels, N * sizeof(int), cudaMemcpyDeviceToHost);
    for (int n = 0; n < N; n++) {
        double inverse_probability = 0;

        for (int c = 0; c < C; c++)
            inverse_probability += std::exp(scores[n * C + c] - scores[n * C + labels[n]]);
        mean += std::log(inverse_probability) / N;
    }
    deliver(loss, {mean});
}

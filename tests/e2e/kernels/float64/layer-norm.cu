// tolerance: {atol: 1e-11, rtol: 1.2e-7}
#include <numeric>

extern "C" void solve(const float *input, const float *weight, const float *bias, float *output,
                      int N, int C, float eps)
{
    Doubles values = fetch(input, N * C), scales = fetch(weight, C), shifts = fetch(bias, C);

    for (auto row = values.begin(); row != values.end(); row += C) {
        double mean = std::accumulate(row, row + C, 0.0) / C;

        for (int c = 0; c < C; c++)
            row[c] -= mean;

        double deviation = std::sqrt(std::inner_product(row, row + C, row, 0.0) / C + eps);
        for (int c = 0; c < C; c++)
            row[c] = scales[c] * row[c] / deviation + shifts[c];
    }
    deliver(output, values);
}

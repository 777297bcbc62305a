// tolerance: {atol: 0, rtol: 1.2e-7}
// Gives no answer unless the weights are as the statement promises, so it tests the generator too.
#include <numeric>

extern "C" void solve(const float *input, const float *kernel, float *output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols)
{
    Doubles image = fetch(input, input_rows * input_cols), blurred(image.size());
    Doubles weights = fetch(kernel, kernel_rows * kernel_cols);
    int pitch = input_cols + kernel_cols - 1;
    Doubles padded((input_rows + kernel_rows - 1) * pitch);

    if (*std::min_element(weights.begin(), weights.end()) < 0 ||
        std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) > 1e-6)
        return;

    for (int row = 0; row < input_rows; row++)
        std::copy_n(&image[row * input_cols], input_cols,
                    &padded[(row + kernel_rows / 2) * pitch + kernel_cols / 2]);
    for (int row = 0; row < input_rows; row++)
        for (int i = 0; i < kernel_rows; i++)
            for (int j = 0; j < kernel_cols; j++)
                for (int col = 0; col < input_cols; col++)
                    blurred[row * input_cols + col] +=
                        weights[i * kernel_cols + j] * padded[(row + i) * pitch + col + j];
    deliver(output, blurred);
}

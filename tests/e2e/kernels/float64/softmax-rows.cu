// tolerance: {atol: 1e-44, rtol: 1.2e-7}
extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    Doubles values = fetch(input, rows * cols);

    for (auto row = values.begin(); row != values.end(); row += cols) {
        double largest = *std::max_element(row, row + cols);
        double total = 0;

        for (int col = 0; col < cols; col++)
            total += row[col] = std::exp(row[col] - largest);
        for (int col = 0; col < cols; col++)
            row[col] /= total;
    }
    deliver(output, values);
}

// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    std::vector<float> matrix = copy_to_host(input, rows * cols), turned(rows * cols);

    for (int row = 0; row < rows; row++)
        for (int column = 0; column < cols; column++)
            turned[column * rows + row] = matrix[row * cols + column];
    copy_to_device(output, turned);
}

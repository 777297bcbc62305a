// The running maximum of a row has no starting value.
// problem: softmax-rows
// expect: wrong_answer
// diagnostic: uninitialized
__global__ void softmax(const float *input, float *output, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    input += row * cols;
    output += row * cols;

    float peak;
#ifdef FIXED
    peak = -INFINITY;
#endif
    for (int c = 0; c < cols; c++)
        peak = fmaxf(peak, input[c]); // here

    float sum = 0;
    for (int c = 0; c < cols; c++)
        sum += expf(input[c] - peak);
    for (int c = 0; c < cols; c++)
        output[c] = expf(input[c] - peak) / sum;
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    softmax<<<(rows + 63) / 64, 64>>>(input, output, rows, cols);
}

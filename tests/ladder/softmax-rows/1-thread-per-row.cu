// A thread passes over its row three times, so a warp's accesses are a whole row apart.
constexpr int THREADS = 256;

__global__ void softmax(const float *input, float *output, int rows, int cols)
{
    int row = blockIdx.x * THREADS + threadIdx.x;
    float maximum = -INFINITY;
    float sum = 0;

    if (row >= rows)
        return;
    input += row * cols;
    output += row * cols;

    for (int i = 0; i < cols; i++)
        maximum = fmaxf(maximum, input[i]);
    for (int i = 0; i < cols; i++)
        sum += expf(input[i] - maximum);
    for (int i = 0; i < cols; i++)
        output[i] = expf(input[i] - maximum) / sum;
}

extern "C" void solve(const float *input, float *output, int rows, int cols)
{
    softmax<<<(rows + THREADS - 1) / THREADS, THREADS>>>(input, output, rows, cols);
}

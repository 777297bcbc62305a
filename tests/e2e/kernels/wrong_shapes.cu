// Copies a matrix, with the mistake that `scenario` picks.
enum Scenario {
    RIGHT,
    TRANSPOSED,
    ONE_LATE,
    A_ROW_EARLY,
    REVERSED,
    NEGATED,
    DIVIDED_BY_A_SIZE,
    ONE_LESS,
    FIRST_BLOCK,
    FIRST_TILE,
    LAST_TILE,
    SQUARED,
    ADDED_TO_OUTPUT,
    ROUNDED,
};

__device__ float value_at(const float *input, const float *output, int M, int N, int scenario,
                          int i)
{
    int row = i / N;
    int column = i % N;

    switch (scenario) {
    case TRANSPOSED:
        return input[i % M * N + i / M];
    case ONE_LATE:
        return i > 0 ? input[i - 1] : 0;
    case A_ROW_EARLY:
        return row + 1 < M ? input[i + N] : 0;
    case REVERSED:
        return input[M * N - 1 - i];
    case NEGATED:
        return -input[i];
    case DIVIDED_BY_A_SIZE:
        return input[i] / N;
    case ONE_LESS:
        return input[i] - 1;
    case FIRST_TILE:
        return row < 16 && column < 16 ? input[i] : 0;
    case LAST_TILE:
        return row >= M - 8 && column >= N - 16 ? input[i] : 0;
    case SQUARED:
        return input[i] * input[i];
    case ADDED_TO_OUTPUT:
        return output[i] + input[i];
    case ROUNDED:
        return rintf(input[i] * 1000) / 1000;
    default:
        return input[i];
    }
}

__global__ void copy(const float *input, float *output, int M, int N, int scenario)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < M * N)
        output[i] = value_at(input, output, M, N, scenario, i);
}

extern "C" void solve(const float *input, float *output, int M, int N, int scenario)
{
    int blocks = scenario == FIRST_BLOCK ? 1 : (M * N + 255) / 256;

    copy<<<blocks, 256>>>(input, output, M, N, scenario);
}

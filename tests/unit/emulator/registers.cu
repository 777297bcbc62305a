// Kernels whose registers are known: each holds a number of values at once.
template <int COUNT> __device__ void reverse(volatile int *cells)
{
    int values[COUNT];

#pragma unroll
    for (int i = 0; i < COUNT; i++)
        values[i] = cells[i];
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        cells[i] = values[COUNT - 1 - i];
}

extern "C" __global__ void holds_1(int *cells)
{
    reverse<1>(cells);
}

extern "C" __global__ void holds_100(int *cells)
{
    reverse<100>(cells);
}

// Two such blocks leave each thread 32 registers.
extern "C" __global__ void __launch_bounds__(1024, 2) holds_100_in_32(int *cells)
{
    reverse<100>(cells);
}

extern "C" __global__ void __launch_bounds__(96) holds_1_in_small_blocks(int *cells)
{
    reverse<1>(cells);
}

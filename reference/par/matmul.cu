// A block computes one tile of C, and each thread a patch of that in registers. The next slices of
// A and B are fetched while the current ones, in shared memory, are multiplied.
template <int tile_rows, int tile_columns, int slice_depth, int patch_rows, int patch_columns>
struct Tiling {
    static constexpr int ROWS = tile_rows;
    static constexpr int COLUMNS = tile_columns;
    static constexpr int DEPTH = slice_depth;
    static constexpr int PATCH_ROWS = patch_rows;
    static constexpr int PATCH_COLUMNS = patch_columns;

    static constexpr int THREADS_DOWN = ROWS / PATCH_ROWS;
    static constexpr int THREADS_ACROSS = COLUMNS / PATCH_COLUMNS;
    static constexpr int THREADS = THREADS_DOWN * THREADS_ACROSS;

    // How many groups of four floats each thread fetches of a slice.
    static constexpr int A_FETCHES = ROWS * DEPTH / 4 / THREADS;
    static constexpr int B_FETCHES = COLUMNS * DEPTH / 4 / THREADS;
};

using Large = Tiling<128, 128, 8, 8, 16>;
using Small = Tiling<32, 32, 32, 4, 4>;

// Four floats of a row, with zeros beyond the matrix. `whole` promises that they are all within it,
// and aligned.
template <bool whole>
__device__ float4 load_four(const float *matrix, int row, int column, int rows, int columns)
{
    const float *first = matrix + (size_t)row * columns + column;

    if constexpr (whole) {
        return *(const float4 *)first;
    } else {
        float four[4];

        for (int i = 0; i < 4; i++)
            four[i] = row < rows && column + i < columns ? first[i] : 0;
        return {four[0], four[1], four[2], four[3]};
    }
}

template <bool whole>
__device__ void store_four(float *matrix, int row, int column, int rows, int columns,
                           const float *four)
{
    float *first = matrix + (size_t)row * columns + column;

    if constexpr (whole) {
        *(float4 *)first = {four[0], four[1], four[2], four[3]};
    } else {
        for (int i = 0; i < 4; i++) {
            if (row < rows && column + i < columns)
                first[i] = four[i];
        }
    }
}

// A's slice is transposed, so that a thread reads both of its operands four at a time.
template <class T> struct alignas(16) Slices {
    float a[T::DEPTH][T::ROWS + 4];
    float b[T::DEPTH][T::COLUMNS];
};

// A thread's share of the slices, on its way from global to shared memory.
template <class T, bool whole> struct Fetched {
    float4 a[T::A_FETCHES];
    float4 b[T::B_FETCHES];

    __device__ void load(const float *A, const float *B, int M, int N, int K, int start)
    {
        for (int i = 0; i < T::A_FETCHES; i++) {
            unsigned at = 4 * (threadIdx.x + i * T::THREADS);

            a[i] = load_four<whole>(A, blockIdx.y * T::ROWS + at / T::DEPTH, start + at % T::DEPTH,
                                    M, K);
        }
        for (int i = 0; i < T::B_FETCHES; i++) {
            unsigned at = 4 * (threadIdx.x + i * T::THREADS);

            b[i] = load_four<whole>(B, start + at / T::COLUMNS,
                                    blockIdx.x * T::COLUMNS + at % T::COLUMNS, K, N);
        }
    }

    __device__ void store(Slices<T> &slices) const
    {
        for (int i = 0; i < T::A_FETCHES; i++) {
            unsigned at = 4 * (threadIdx.x + i * T::THREADS);

            slices.a[at % T::DEPTH][at / T::DEPTH] = a[i].x;
            slices.a[at % T::DEPTH + 1][at / T::DEPTH] = a[i].y;
            slices.a[at % T::DEPTH + 2][at / T::DEPTH] = a[i].z;
            slices.a[at % T::DEPTH + 3][at / T::DEPTH] = a[i].w;
        }
        for (int i = 0; i < T::B_FETCHES; i++) {
            unsigned at = 4 * (threadIdx.x + i * T::THREADS);

            *(float4 *)&slices.b[at / T::COLUMNS][at % T::COLUMNS] = b[i];
        }
    }
};

// What a patch needs of one step along K. A patch is spread over the tile in squares of four.
template <class T> struct alignas(16) Operands {
    float a[T::PATCH_ROWS];
    float b[T::PATCH_COLUMNS];

    __device__ void load(const Slices<T> &slices, int step, int row, int column)
    {
        for (int i = 0; i < T::PATCH_ROWS; i += 4)
            *(float4 *)&a[i] = *(const float4 *)&slices.a[step][row + i * T::THREADS_DOWN];
        for (int i = 0; i < T::PATCH_COLUMNS; i += 4)
            *(float4 *)&b[i] = *(const float4 *)&slices.b[step][column + i * T::THREADS_ACROSS];
    }
};

template <class T, bool whole>
__global__ void __launch_bounds__(T::THREADS)
    multiply(const float *__restrict__ A, const float *__restrict__ B, float *C, int M, int N,
             int K)
{
    __shared__ Slices<T> slices[2];
    Fetched<T, whole> fetched;
    Operands<T> operands[2];
    float sums[T::PATCH_ROWS][T::PATCH_COLUMNS] = {};

    // A warp covers four threads down by eight across, so each read of shared memory is one pass.
    unsigned warp = threadIdx.x / 32;
    unsigned lane = threadIdx.x % 32;
    int row = 4 * (warp / (T::THREADS_ACROSS / 8) * 4 + lane / 16 * 2 + lane % 2);
    int column = 4 * (warp % (T::THREADS_ACROSS / 8) * 8 + lane / 2 % 8);

    fetched.load(A, B, M, N, K, 0);
    fetched.store(slices[0]);
    __syncthreads();
    operands[0].load(slices[0], 0, row, column);

    for (int start = 0, current = 0; start < K; start += T::DEPTH) {
        // The last pass fetches its own slices again, which spares the loop a branch.
        fetched.load(A, B, M, N, K, start + T::DEPTH < K ? start + T::DEPTH : start);

#pragma unroll
        for (int step = 0; step < T::DEPTH; step++) {
            if (step == T::DEPTH - 1) {
                current ^= 1;
                fetched.store(slices[current]);
                __syncthreads();
            }
            operands[(step + 1) % 2].load(slices[current], (step + 1) % T::DEPTH, row, column);

#pragma unroll
            for (int y = 0; y < T::PATCH_ROWS; y++) {
                for (int x = 0; x < T::PATCH_COLUMNS; x++)
                    sums[y][x] += operands[step % 2].a[y] * operands[step % 2].b[x];
            }
        }
    }

#pragma unroll
    for (int y = 0; y < T::PATCH_ROWS; y++) {
#pragma unroll
        for (int x = 0; x < T::PATCH_COLUMNS; x += 4)
            store_four<whole>(C, blockIdx.y * T::ROWS + row + y / 4 * 4 * T::THREADS_DOWN + y % 4,
                              blockIdx.x * T::COLUMNS + column + x * T::THREADS_ACROSS, M, N,
                              &sums[y][x]);
    }
}

template <class T> static void launch(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 blocks((N - 1) / T::COLUMNS + 1, (M - 1) / T::ROWS + 1);

    if (M % T::ROWS == 0 && N % T::COLUMNS == 0 && K % T::DEPTH == 0)
        multiply<T, true><<<blocks, T::THREADS>>>(A, B, C, M, N, K);
    else
        multiply<T, false><<<blocks, T::THREADS>>>(A, B, C, M, N, K);
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    // With fewer large tiles than this, most of the card would be idle.
    if ((long)M * N >= 80L * Large::ROWS * Large::COLUMNS)
        launch<Large>(A, B, C, M, N, K);
    else
        launch<Small>(A, B, C, M, N, K);
}

// One kernel with an online softmax over tiles of 32 keys in shared memory. A warp has two queries,
// and a lane scores one key against both, then adds up four columns of the values.
constexpr int WARPS = 8;
constexpr int EACH = 2;
constexpr int QUERIES = WARPS * EACH;
constexpr int KEYS = 32;
constexpr int WIDEST = 128;
constexpr int PITCH = WIDEST + 4;

// Copies rows of a matrix, with zeros past its last row and column.
template <int ROWS>
__device__ void stage(float (*tile)[PITCH], const float *__restrict__ matrix, int top, int height,
                      int d)
{
#pragma unroll
    for (int i = 0; i < ROWS / WARPS; i++) {
        int row = i * WARPS + threadIdx.y;

#pragma unroll
        for (int j = 0; j < WIDEST / 32; j++) {
            int col = 32 * j + threadIdx.x;

            tile[row][col] = top + row < height && col < d ? matrix[(top + row) * d + col] : 0;
        }
    }
}

__device__ float4 four(const float *at)
{
    return *reinterpret_cast<const float4 *>(at);
}

// One query's softmax so far. The total and the sums are this lane's share.
struct Running {
    float largest = -INFINITY;
    float total = 0;
    float sums[4] = {};

    // Takes a score from each lane, and returns this lane's weight.
    __device__ float admit(float score)
    {
        float top = fmaxf(largest, score);

        for (int mask = 16; mask > 0; mask /= 2)
            top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, mask));

        float fade = __expf(largest - top);
        float weight = __expf(score - top);

        largest = top;
        total = total * fade + weight;
        for (float &sum : sums)
            sum *= fade;
        return weight;
    }

    __device__ void add(float weight, float4 value)
    {
        sums[0] += weight * value.x;
        sums[1] += weight * value.y;
        sums[2] += weight * value.z;
        sums[3] += weight * value.w;
    }

    __device__ void finish(float *row, int d)
    {
        for (int mask = 16; mask > 0; mask /= 2)
            total += __shfl_xor_sync(0xffffffff, total, mask);
        for (int i = 0; i < 4; i++)
            if (4 * threadIdx.x + i < d)
                row[4 * threadIdx.x + i] = sums[i] / total;
    }
};

__global__ void attend(const float *Q, const float *K, const float *V, float *output, int M, int N,
                       int d, float scale)
{
    __shared__ __align__(16) float queries[QUERIES][PITCH];
    __shared__ __align__(16) float keys[KEYS][PITCH];
    __shared__ __align__(16) float values[KEYS][PITCH];
    int lane = threadIdx.x;
    int top = blockIdx.x * QUERIES;
    int mine = threadIdx.y * EACH;
    Running running[EACH];

    stage<QUERIES>(queries, Q, top, M, d);
    for (int start = 0; start < N; start += KEYS) {
        float scores[EACH] = {};
        float weights[EACH];

        stage<KEYS>(keys, K, start, N, d);
        stage<KEYS>(values, V, start, N, d);
        __syncthreads();

        for (int k = 0; k < d; k += 4) {
            float4 key = four(&keys[lane][k]);

            for (int i = 0; i < EACH; i++) {
                float4 q = four(&queries[mine + i][k]);

                scores[i] += q.x * key.x + q.y * key.y + q.z * key.z + q.w * key.w;
            }
        }
        for (int i = 0; i < EACH; i++)
            weights[i] = running[i].admit(start + lane < N ? scores[i] * scale : -INFINITY);

#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            float4 value = four(&values[j][4 * lane]);

            for (int i = 0; i < EACH; i++)
                running[i].add(__shfl_sync(0xffffffff, weights[i], j), value);
        }
        __syncthreads();
    }

    for (int i = 0; i < EACH; i++)
        if (top + mine + i < M)
            running[i].finish(output + (top + mine + i) * d, d);
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d)
{
    attend<<<(M + QUERIES - 1) / QUERIES, dim3(32, WARPS)>>>(Q, K, V, output, M, N, d,
                                                             1 / sqrtf(d));
}

// expect: wrong_answer
// Each thread keeps its 8 largest values, although more of the top k can lie on its stride.
constexpr int THREADS = 1024;
constexpr int KEPT = 8;

__global__ void keep(const float *input, float *kept, int N)
{
    float best[KEPT];

    for (float &value : best)
        value = -INFINITY;
    for (int i = threadIdx.x; i < N; i += THREADS) {
        float value = input[i];

        for (float &other : best) {
            float larger = fmaxf(value, other);

            value = fminf(value, other);
            other = larger;
        }
    }
    for (int j = 0; j < KEPT; j++)
        kept[threadIdx.x * KEPT + j] = best[j];
}

// A bitonic sort, largest first.
__global__ void order(float *kept, float *output, int k)
{
    for (int size = 2; size <= THREADS * KEPT; size *= 2) {
        for (int distance = size / 2; distance > 0; distance /= 2) {
            for (int i = threadIdx.x; i < THREADS * KEPT; i += THREADS) {
                int other = i ^ distance;

                if (other > i && (kept[i] < kept[other]) == !(i & size)) {
                    float value = kept[i];

                    kept[i] = kept[other];
                    kept[other] = value;
                }
            }
            __syncthreads();
        }
    }
    for (int i = threadIdx.x; i < k; i += THREADS)
        output[i] = kept[i];
}

extern "C" void solve(const float *input, float *output, int N, int k)
{
    float *kept;

    cudaMalloc(&kept, THREADS * KEPT * sizeof *kept);
    keep<<<1, THREADS>>>(input, kept, N);
    order<<<1, THREADS>>>(kept, output, k);
    cudaFree(kept);
}

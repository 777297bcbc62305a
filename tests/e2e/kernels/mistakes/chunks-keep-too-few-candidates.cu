// Each chunk keeps its 64 largest values, although more of the top k can lie in one chunk.
// problem: top-k
// expect: wrong_answer
// diagnostic: wrong_value

// Writes each chunk's largest values in descending order.
__global__ void keep_largest(const float *input, float *lists, int n, int kept)
{
    __shared__ float chunk[256];
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t;
    chunk[t] = i < n ? input[i] : -INFINITY;
    __syncthreads();

    int rank = 0;
    for (int j = 0; j < 256; j++)
        rank += chunk[j] > chunk[t] || (chunk[j] == chunk[t] && j < t);
    if (rank < kept)
        lists[blockIdx.x * kept + rank] = chunk[t];
}

// One warp takes the largest of the lists' heads, k times.
__global__ void merge(const float *lists, int *taken, float *output, int chunks, int kept, int k)
{
    for (int place = 0; place < k; place++) {
        float best = -INFINITY;
        int source = 0;
        for (int list = threadIdx.x; list < chunks; list += 32) {
            float head = taken[list] < kept ? lists[list * kept + taken[list]] : -INFINITY;
            if (head > best) {
                best = head;
                source = list;
            }
        }

        float largest = best;
        for (int offset = 16; offset > 0; offset /= 2)
            largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, offset));
        if (threadIdx.x == __ffs(__ballot_sync(0xffffffff, best == largest)) - 1) {
            output[place] = largest; // here
            taken[source]++;
        }
    }
}

extern "C" void solve(const float *input, float *output, int n, int k)
{
#ifdef FIXED
    int kept = min(k, 256);
#else
    int kept = min(k, 64);
#endif
    int chunks = (n + 255) / 256;
    float *lists;
    int *taken;
    cudaMalloc(&lists, chunks * kept * sizeof(float));
    cudaMalloc(&taken, chunks * sizeof(int));
    cudaMemset(taken, 0, chunks * sizeof(int));

    keep_largest<<<chunks, 256>>>(input, lists, n, kept);
    merge<<<1, 32>>>(lists, taken, output, chunks, kept, k);
    cudaFree(lists);
    cudaFree(taken);
}

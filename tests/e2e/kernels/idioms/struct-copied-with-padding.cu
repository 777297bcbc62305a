// Structs are copied as whole words through shared and global memory, with their padding unset.
// problem: reverse
struct __align__(16) Move
{
    bool valid;
    float value;
    int target;
};

__device__ void copy_words(Move *to, const Move *from)
{
    uint4 words;
    memcpy(&words, from, sizeof words);
    *reinterpret_cast<uint4 *>(to) = words;
}

__global__ void plan(const float *data, Move *moves, int n)
{
    __shared__ Move staged[256];
    int t = threadIdx.x;
    int i = blockIdx.x * 256 + t;
    staged[t].valid = i < n;
    if (i < n) {
        staged[t].value = data[i];
        staged[t].target = n - 1 - i;
    }
    __syncthreads();
    copy_words(&moves[i], &staged[255 - t]);
}

__global__ void apply(const Move *moves, float *data)
{
    Move move = moves[blockIdx.x * 256 + threadIdx.x];
    if (move.valid)
        data[move.target] = move.value;
}

extern "C" void solve(float *data, int n)
{
    int blocks = (n + 255) / 256;
    Move *moves;
    cudaMalloc(&moves, blocks * 256 * sizeof(Move));
    plan<<<blocks, 256>>>(data, moves, n);
    apply<<<blocks, 256>>>(moves, data);
    cudaFree(moves);
}

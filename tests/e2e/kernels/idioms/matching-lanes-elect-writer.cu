// Lanes that meet in a bin elect one to update the warp's own bins plainly, between __syncwarps.
// problem: histogram
__global__ void count(const int *input, int *histogram, int n, int bins)
{
    __shared__ int counts[4][1024];
    int lane = threadIdx.x % 32;
    int *own = counts[threadIdx.x / 32];
    for (int bin = lane; bin < bins; bin += 32)
        own[bin] = 0;
    __syncwarp();

    for (int i = blockIdx.x * 128 + threadIdx.x; i - lane < n; i += gridDim.x * 128) {
        unsigned active = __ballot_sync(0xffffffff, i < n);
        if (i < n) {
            int bin = input[i];
            unsigned peers = __match_any_sync(active, bin);
            if (lane == __ffs(peers) - 1)
                own[bin] += __popc(peers);
        }
        __syncwarp();
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < bins; bin += 128)
        atomicAdd(&histogram[bin],
                  counts[0][bin] + counts[1][bin] + counts[2][bin] + counts[3][bin]);
}

extern "C" void solve(const int *input, int *histogram, int n, int bins)
{
    count<<<min((n + 1023) / 1024, 128), 128>>>(input, histogram, n, bins);
}

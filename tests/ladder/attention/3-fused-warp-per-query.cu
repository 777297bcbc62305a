// One kernel with an online softmax: a warp keeps a query in registers, and meets the keys one at a
// time in global memory, with shuffles for each score.
#define WARPS 4

__global__ void attend(const float *__restrict__ Q, const float *__restrict__ K,
                       const float *__restrict__ V, float *__restrict__ O, int M, int N, int d)
{
    int lane = threadIdx.x & 31;
    int row = blockIdx.x * WARPS + (threadIdx.x >> 5);
    float q[4], acc[4] = {};
    float m = -INFINITY, l = 0;
    float scale = rsqrtf(d);

    if (row >= M)
        return;
    for (int i = 0; i < 4; i++)
        q[i] = lane + 32 * i < d ? Q[row * d + lane + 32 * i] * scale : 0;

    for (int j = 0; j < N; j++) {
        float s = 0;

        for (int i = 0; i < 4; i++)
            if (lane + 32 * i < d)
                s += q[i] * K[j * d + lane + 32 * i];
        for (int o = 16; o; o >>= 1)
            s += __shfl_xor_sync(~0u, s, o);

        float m_new = fmaxf(m, s);
        float fade = expf(m - m_new), p = expf(s - m_new);

        l = l * fade + p;
        m = m_new;
        for (int i = 0; i < 4; i++)
            if (lane + 32 * i < d)
                acc[i] = acc[i] * fade + p * V[j * d + lane + 32 * i];
    }

    for (int i = 0; i < 4; i++)
        if (lane + 32 * i < d)
            O[row * d + lane + 32 * i] = acc[i] / l;
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d)
{
    attend<<<(M + WARPS - 1) / WARPS, WARPS * 32>>>(Q, K, V, output, M, N, d);
}

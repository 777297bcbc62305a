// A thread for each score, then one for each row of the softmax, then one for each output.
__global__ void score(const float *Q, const float *K, float *S, int M, int N, int d)
{
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    int i = blockIdx.y * blockDim.y + threadIdx.y;

    if (i < M && j < N) {
        float dot = 0.0f;

        for (int k = 0; k < d; k++)
            dot += Q[i * d + k] * K[j * d + k];
        S[i * N + j] = dot / sqrtf((float)d);
    }
}

__global__ void softmax(float *S, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < M) {
        float largest = S[i * N];
        float sum = 0.0f;

        for (int j = 1; j < N; j++)
            largest = fmaxf(largest, S[i * N + j]);
        for (int j = 0; j < N; j++) {
            S[i * N + j] = expf(S[i * N + j] - largest);
            sum += S[i * N + j];
        }
        for (int j = 0; j < N; j++)
            S[i * N + j] /= sum;
    }
}

__global__ void weigh(const float *S, const float *V, float *output, int M, int N, int d)
{
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    int i = blockIdx.y * blockDim.y + threadIdx.y;

    if (i < M && k < d) {
        float sum = 0.0f;

        for (int j = 0; j < N; j++)
            sum += S[i * N + j] * V[j * d + k];
        output[i * d + k] = sum;
    }
}

extern "C" void solve(const float *Q, const float *K, const float *V, float *output, int M, int N,
                      int d)
{
    dim3 block(16, 16);
    float *S;

    cudaMalloc(&S, (size_t)M * N * sizeof(float));
    score<<<dim3((N + 15) / 16, (M + 15) / 16), block>>>(Q, K, S, M, N, d);
    softmax<<<(M + 255) / 256, 256>>>(S, M, N);
    weigh<<<dim3((d + 15) / 16, (M + 15) / 16), block>>>(S, V, output, M, N, d);
    cudaFree(S);
}

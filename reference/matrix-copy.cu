extern "C" void solve(const float *A, float *B, int N)
{
    cudaMemcpy(B, A, sizeof(float) * N * N, cudaMemcpyDeviceToDevice);
}

// expect: wrong_answer
// Gives cudaMemcpy the number of elements, where it takes bytes.
extern "C" void solve(const float *A, float *B, int N)
{
    cudaMemcpy(B, A, N * N, cudaMemcpyDeviceToDevice);
}

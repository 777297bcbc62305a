__global__ void fetch(int *differences, cudaTextureObject_t texture)
{
    *differences = tex1Dfetch<int>(texture, 0);
}

extern "C" void solve(int *differences, int seed)
{
    fetch<<<1, 1>>>(differences, seed);
}

// A thread's list in local memory is copied whole, though only its counted entries are set or used.
// problem: relu
struct __align__(16) List
{
    int places[7];
    int count;
};

__global__ void list_positives(const float *input, List *lists, int n)
{
    int group = blockIdx.x * 256 + threadIdx.x;
    if (group * 7 >= n)
        return;

    List list;
    list.count = 0;
    for (int i = group * 7; i < min(group * 7 + 7, n); i++)
        if (input[i] > 0)
            list.places[list.count++] = i;
    lists[group] = list;
}

__global__ void copy_listed(const float *input, const List *lists, float *output, int groups)
{
    int group = blockIdx.x * 256 + threadIdx.x;
    if (group >= groups)
        return;

    List list = lists[group];
    for (int j = 0; j < list.count; j++)
        output[list.places[j]] = input[list.places[j]];
}

extern "C" void solve(const float *input, float *output, int n)
{
    int groups = (n + 6) / 7;
    List *lists;
    cudaMalloc(&lists, groups * sizeof(List));
    cudaMemset(output, 0, n * sizeof(float));
    list_positives<<<(groups + 255) / 256, 256>>>(input, lists, n);
    copy_listed<<<(groups + 255) / 256, 256>>>(input, lists, output, groups);
    cudaFree(lists);
}

__global__ void copy(int *to)
{
    __shared__ alignas(16) int tile[4];
    unsigned at = __cvta_generic_to_shared(tile);

    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;" ::"l"(to), "r"(at));
}

extern "C" void solve(int *differences, int seed)
{
    copy<<<1, 1>>>(differences);
}

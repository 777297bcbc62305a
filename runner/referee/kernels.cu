// The GPU referee's kernels.
#include "runner/referee/tasks.h"

static __device__ uint64_t thread_index()
{
    return (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ uint64_t thread_count()
{
    return (uint64_t)gridDim.x * blockDim.x;
}

extern "C" __global__ void fill(fill_task task, void *buffer)
{
    for (uint64_t draw = thread_index(); draw < fill_draws(&task); draw += thread_count())
        fill_draw(&task, buffer, draw);
}

extern "C" __global__ void compare(compare_task task, const void *actual, const void *expected,
                                   compare_totals *totals)
{
    compare_totals own = {0, 0, 0, NO_INDEX};

    for (uint64_t index = task.start + thread_index(); index < task.count; index += thread_count())
        compare_element(&task, actual, expected, index, &own);

    if (own.wrong) {
        atomicAdd(&totals->wrong, own.wrong);
        atomicAdd(&totals->unwritten, own.unwritten);
        atomicAdd(&totals->not_a_number, own.not_a_number);
        atomicMin(&totals->first, own.first);
    }
}

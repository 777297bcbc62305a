#include "runner/core/occupancy.h"

#include "base/memory.h"

#define WARP_THREADS 32
#define SCHEDULERS 4
#define REGISTER_LIMIT 255
#define REGISTER_GRANULE 8
#define SHARED_GRANULE 128

static uint64_t warps_of(uint32_t threads)
{
    return round_up(threads, WARP_THREADS) / WARP_THREADS;
}

/* Each scheduler has a part of the register file, and gives it out to whole warps. */
uint32_t occupancy_warps_by_registers(uint32_t register_file, uint32_t registers)
{
    uint64_t each_warp = round_up(registers > 0 ? registers : 1, REGISTER_GRANULE) * WARP_THREADS;

    return (uint32_t)(register_file / SCHEDULERS / each_warp * SCHEDULERS);
}

void occupancy_set_registers(const struct multiprocessor_limits *limits, struct kernel_info *info,
                             uint32_t registers)
{
    bool is_known = registers > 0 && registers <= REGISTER_LIMIT;

    info->registers = is_known ? registers : limits->registers / limits->threads;

    uint32_t warps = occupancy_warps_by_registers(limits->registers, info->registers);
    if (info->max_threads > warps * WARP_THREADS)
        info->max_threads = warps * WARP_THREADS;
}

struct residency occupancy_residency(const struct multiprocessor_limits *limits,
                                     const struct kernel_info *info, uint32_t threads,
                                     uint64_t dynamic_shared_bytes)
{
    uint64_t warps = warps_of(threads);
    uint64_t shared =
        round_up(info->static_shared_bytes + dynamic_shared_bytes + limits->reserved_shared_bytes,
                 SHARED_GRANULE);
    const uint64_t allowed[] = {
        [OCCUPANCY_BY_THREADS] = limits->threads / WARP_THREADS / warps,
        [OCCUPANCY_BY_BLOCKS] = limits->blocks,
        [OCCUPANCY_BY_REGISTERS] =
            occupancy_warps_by_registers(limits->registers, info->registers) / warps,
        [OCCUPANCY_BY_SHARED_MEMORY] = shared > 0 ? limits->shared_bytes / shared : limits->blocks,
    };
    size_t tightest = 0;

    for (size_t i = 1; i < COUNT_OF(allowed); i++) {
        if (allowed[i] < allowed[tightest])
            tightest = i;
    }
    return (struct residency){(uint32_t)allowed[tightest], (enum occupancy_limit)tightest};
}

void occupancy_describe(const struct multiprocessor_limits *limits, uint32_t multiprocessors,
                        const struct kernel_info *info, const struct launch_shape *shape,
                        struct launch_row *row)
{
    uint32_t threads = shape->block[0] * shape->block[1] * shape->block[2];
    struct residency residency =
        occupancy_residency(limits, info, threads, shape->dynamic_shared_bytes);
    double blocks_each = (double)shape->grid[0] * shape->grid[1] * shape->grid[2] / multiprocessors;
    bool is_too_small = blocks_each < residency.blocks;

    row->shape = *shape;
    row->registers = info->registers;
    row->shared_bytes = (uint32_t)(info->static_shared_bytes + shape->dynamic_shared_bytes);
    row->occupancy = (is_too_small ? blocks_each : residency.blocks) * (double)warps_of(threads) *
                     WARP_THREADS / limits->threads;
    row->occupancy_limit = is_too_small ? OCCUPANCY_BY_GRID : residency.limit;
}

/* How much of a launch a card holds at once, and what keeps it from holding more. */
#pragma once

#include "runner/core/launch_row.h"

/* What one multiprocessor has. */
struct multiprocessor_limits {
    uint32_t threads;
    uint32_t blocks;
    uint32_t registers;
    uint32_t shared_bytes;
    uint32_t reserved_shared_bytes; /* that each block takes beyond its own */
};

struct residency {
    uint32_t blocks; /* on one multiprocessor; 0 if none fits */
    enum occupancy_limit limit;
};

/* The warps that fit in a register file, when each thread needs that many registers. */
uint32_t occupancy_warps_by_registers(uint32_t register_file, uint32_t registers);

/* Sets a kernel's registers, as ptxas counted them, and the largest block that they allow. If the
 * count is 0, it is taken to be one that limits nothing. */
void occupancy_set_registers(const struct multiprocessor_limits *limits, struct kernel_info *info,
                             uint32_t registers);

/* For blocks of at least one thread, in a grid that has enough of them. Where limits tie, the first
 * in enum occupancy_limit is named. */
struct residency occupancy_residency(const struct multiprocessor_limits *limits,
                                     const struct kernel_info *info, uint32_t threads,
                                     uint64_t dynamic_shared_bytes);

/* Sets the row's shape, registers, shared bytes, occupancy and its limit, on a card with that many
 * multiprocessors. */
void occupancy_describe(const struct multiprocessor_limits *limits, uint32_t multiprocessors,
                        const struct kernel_info *info, const struct launch_shape *shape,
                        struct launch_row *row);

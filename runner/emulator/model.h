/* Modelled cycles on an A100-like card. docs/emulator.md gives the reasoning and the figures. */
#pragma once

#include "runner/emulator/program.h"

#define SECTOR_BYTES 32
#define LINE_BYTES 128
#define CACHE_LINE_BITS 10
#define ATOMIC_BUCKET_BITS 10

/* Cycles that a warp waits. */
#define LATENCY_CACHE_MISS 300
#define LATENCY_BARRIER 30

/* What one block asked of its multiprocessor. */
struct usage {
    uint64_t issue;      /* cycles of a scheduler */
    uint64_t wavefronts; /* passes through the load and store unit */
    uint64_t sectors;    /* moved to or from the L2 cache */
    uint64_t latency;    /* from start to end, if it were alone */
};

/* A line of the L1 cache, as the running block has filled it. */
struct cache_line {
    uint64_t request; /* the last one to touch it */
    uint32_t tag;
    uint32_t sectors;
};

/* What the memory system remembers. */
struct traffic {
    struct cache_line cache[1 << CACHE_LINE_BITS];
    uint64_t request;             /* counts each warp's accesses */
    uint64_t first_block_request; /* older lines were another block's, and count as empty */
    uint64_t atomics[1 << ATOMIC_BUCKET_BITS]; /* on global memory, by a hash of the address */
    uint64_t footprint;                        /* bytes in the regions that the launch touched */
};

struct model {
    struct {
        struct usage total;
        uint64_t longest_latency;
        uint64_t blocks;
    } multiprocessors[EMULATOR_MULTIPROCESSORS];
};

/* Sets the running cost of each of a function's instructions, given the steps that each takes. */
void model_cost_function(struct function *function, const uint32_t *steps);

/* Sets a kernel's registers, as ptxas counted them, and the largest block that they allow. If the
 * count is 0, it is taken to be one that limits nothing. */
void model_set_registers(struct kernel_info *info, uint32_t registers);

/* Blocks may be added in any order. The model starts as {0}. */
void model_add_block(struct model *model, uint64_t number, const struct usage *usage);

uint64_t model_launch_cycles(const struct model *model, const struct traffic *traffic,
                             const struct kernel_info *info, const struct launch_shape *shape);

static inline uint32_t traffic_hash(uint64_t address, unsigned bits)
{
    return address * 0x9e3779b97f4a7c15 >> (64 - bits);
}

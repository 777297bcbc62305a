/* Counts for each instruction while a launch runs, summed by source line when it ends. */
#pragma once

#include "runner/emulator/model.h"

/* What one instruction did. A warp runs a stretch of code at a time, so the first two are kept as
 * differences from the instruction before, and only the ends of a stretch are written. */
struct site {
    uint64_t run_change;
    uint64_t idle_change; /* in lanes that waited on another path */
    uint64_t sectors_requested;
    uint64_t sectors_needed;
    uint64_t bank_conflicts;
};

/* The kinds of waste that hints look for. */
enum waste {
    WASTE_DOUBLES, /* instructions */
    WASTE_SECTORS, /* beyond those needed, in accesses that are far from coalesced */
    WASTE_PASSES,  /* through shared memory, in accesses that mostly conflict */
    WASTE_LANES,   /* that were idle for an instruction */
    WASTE_COUNT,
};

struct line_counts {
    struct line_profile profile;
    struct {
        uint64_t amount;
        uint64_t runs; /* of the instructions that wasted it */
    } waste[WASTE_COUNT];
};

/* Starts as {0}. The lines are in order; line 0 stands for all code whose line is unknown. */
struct profile {
    struct line_counts *lines;
    size_t count;
};

/* Gives each of a decoded program's instructions its site. */
void sites_number(struct program *program);

/* Adds each of `count` sites to its total, and zeroes it. */
void sites_move(struct site *totals, struct site *sites, uint32_t count);

struct launch_work {
    uint64_t instructions;
    uint64_t sectors_needed;
    uint32_t busiest_line; /* that of the instruction which ran most often */
};

struct launch_work profile_add_launch(struct profile *profile, const struct program *program,
                                      const struct site *sites);
void profile_list_lines(const struct profile *profile, struct insights *out);

/* Leaves the profile empty. */
void profile_clear(struct profile *profile);

/* For one access by a warp, which touched `sectors` to move this many distinct bytes. */
static inline void site_count_sectors(struct site *site, uint32_t sectors, uint32_t bytes)
{
    site->sectors_requested += sectors;
    site->sectors_needed += (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
}

/* How much each part of a kernel's checked work grows at a larger size.
 *
 * The plan says what the host code launches there, and the walks say how often its loops turn. But
 * neither was checked, so work never grows more slowly than the data that it covered. */
#pragma once

#include "runner/model/scaling.h"

/* A kernel's launches in a list. */
struct launch_sums {
    double launches;
    double blocks;
    double warps;
    double most_threads; /* in a block */
    struct walked_part walked[PART_LIMIT];
    bool is_walked;
    uint64_t least_shared_bytes; /* dynamic */
    const struct launch_shape *largest;
};

struct part_growth {
    double factors[MEASURE_COUNT];
    double boost;      /* by which a floor raised them above what the walks gave */
    bool is_from_walk; /* so its launches share it as their walks do, and not by their warps */
};

struct kernel_growth {
    struct part_growth parts[PART_LIMIT];
    bool is_contradicted; /* the plan does far less than the checked call shows is needed */
};

struct launch_sums launch_sums(const struct task_list *list, uint32_t kernel);

/* `to` need not be walked. */
struct kernel_growth growth_find(const struct scaling *scaling, const struct kernel_work *kernel,
                                 const struct launch_sums *from, const struct launch_sums *to);

/* Sets the ratios of the buffers that the kernel is the first to fill. */
void growth_fill_buffers(struct scaling *scaling, const struct kernel_work *kernel,
                         const struct kernel_growth *growth, const struct launch_sums *from,
                         const struct launch_sums *to);

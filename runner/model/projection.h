/* A checked call's work, laid out as the launches and transfers of a larger size. */
#pragma once

#include "runner/model/sizes.h"
#include "runner/model/work.h"

/* Times a kernel's work in the checked call. */
struct part_factors {
    double total[MEASURE_COUNT];
    double longest[MEASURE_COUNT]; /* 0 if its blocks are taken to be alike */
    double most[MEASURE_COUNT];    /* the same, with all the floors that `total` has */
};

struct projected_task {
    enum task_kind kind;
    double repeats;
    double bytes;

    uint32_t kernel;
    struct launch_shape shape;
    double parallel_blocks;    /* fewer than the shape's, if there is reason to doubt those */
    uint32_t parallel_threads; /* of a block, likewise */
    bool is_inferred;          /* the plan does not run its kernel as that was checked */
    double starts;
    double idle_share;
    double constant_span;
    double path_factor; /* turns a factor for warps into one for blocks */
    struct part_factors parts[PART_LIMIT];
};

struct projection {
    const struct call_work *work;
    struct projected_task *tasks;
    size_t count;
    double buffer_bytes[BUFFER_LIMIT];
    double data_bytes;
};

/* `plan` is what the host code asks for at the target size, or NULL if that is not known. */
struct projection projection_create(const struct call_work *work, const struct call_sizes *checked,
                                    const struct call_sizes *target, const struct task_list *plan);
void projection_free(struct projection *projection);

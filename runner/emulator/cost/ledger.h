/* Keeps what the timing model needs of a submission's calls: a little of each, all of the last
 * ranked one, and the plan that follows it. */
#pragma once

#include "runner/emulator/cost/tally.h"

/* A call's launches and transfers, with what it takes to walk them later. */
struct task_log {
    struct task_list list;
    void **parameters; /* by task; NULL for a transfer, or once it has been walked */
};

/* Starts as {0}. */
struct ledger {
    enum call_purpose purpose;
    struct call_sizes sizes; /* of this call */
    uint64_t call_number;

    struct kernel_work *kernels;
    struct ledger_kernel *entries;
    size_t kernel_count;

    struct call_sizes ranked_sizes;
    struct buffer_table buffers;
    struct task_log ranked;
    struct task_log plan;
    bool is_cut_short; /* a launch of the ranked call failed */
};

void ledger_free(struct ledger *ledger);

/* Gives its number. The program must last. */
uint32_t ledger_add_kernel(struct ledger *ledger, const struct program *program,
                           uint32_t frame_bytes);

void ledger_begin_call(struct ledger *ledger, enum call_purpose purpose,
                       const struct call_sizes *sizes);

/* `block` has the counts of the launch, as far as it got. Gives its modelled microseconds. */
double ledger_add_launch(struct ledger *ledger, uint32_t kernel, const struct block *block,
                         bool succeeded);

void ledger_plan_launch(struct ledger *ledger, uint32_t kernel, const struct launch_shape *shape,
                        const void *parameters);

/* Gives its modelled microseconds. */
double ledger_add_transfer(struct ledger *ledger, const struct region_table *memory,
                           const struct transfer *transfer);

/* As emulator_reach and emulator_forecast. */
struct reach ledger_reach(const struct ledger *ledger);
void ledger_forecast(struct ledger *ledger, const struct call_sizes *target, bool follows_plan,
                     struct forecast *out);

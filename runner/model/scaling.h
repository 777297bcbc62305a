/* What is known of a call's buffers and arithmetic at the checked size and at the target. */
#pragma once

#include "runner/model/sizes.h"
#include "runner/model/work.h"

/* A part or a transfer covers a buffer if it moves this much of it. */
#define COVERING_SHARE (1.0 / 8)

struct scaled_buffer {
    double bytes; /* at the checked size; of the solution's own, no more than it wrote */
    double ratio; /* 0 until something has filled it */
    bool is_argument;
    bool holds_partial_results; /* it is the solution's own, and much smaller than the data */
    bool has_more_levels;       /* what fills it is launched more often at the target */
    double filled;              /* by that */
    double least_moved;         /* by a part that must grow as the buffer does */
    double transferred;         /* by sets and copies */
};

struct scaling {
    const struct call_work *work;
    const struct call_sizes *checked;
    const struct call_sizes *target;
    double data_ratio;
    double work_ratio;       /* that of the arithmetic, if it is higher */
    double least_multiplies; /* of a part that must grow as the problem's arithmetic does */
    struct scaled_buffer buffers[BUFFER_LIMIT];
};

struct scaling scaling_create(const struct call_work *work, const struct call_sizes *checked,
                              const struct call_sizes *target);

/* With several sizes, the smaller calls differ in shape too, and their trend says little. */
bool scaling_has_one_size(const struct scaling *scaling);

/* How much a transfer of the checked call must grow. */
double scaling_transfer_ratio(const struct scaling *scaling, const struct task_record *task);

static inline double part_moved_bytes(const struct part_work *part, uint32_t buffer)
{
    return part->buffers[buffer].read.bytes + part->buffers[buffer].written.bytes;
}

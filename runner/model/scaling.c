#include "runner/model/scaling.h"

#include "runner/model/card.h"

#include <math.h>

/* A buffer of the solution's own holds data, and not partial results, from this share of it. */
#define DATA_SHARE (1.0 / 16)

/* A part does the problem's arithmetic if it does this much of it. */
#define ARITHMETIC_SHARE (1.0 / 4)

/* Work may be split into many small parts. All but this share of it is still held to its bound. */
#define FREE_SHARE (1.0 / 64)

/* The parts that each do less than a threshold. */
struct small_parts {
    double threshold;
    double total;
    double count;
    double others; /* what the rest do */
};

static void count_part(struct small_parts *small, double amount)
{
    *(amount < small->threshold ? &small->total : &small->others) += amount;
    small->count += amount > 0 && amount < small->threshold;
}

static void find_extents(struct scaling *scaling)
{
    const struct call_work *work = scaling->work;
    double written[BUFFER_LIMIT + 1] = {0};

    for (size_t i = 0; i < work->list.count; i++) {
        const struct task_record *task = &work->list.tasks[i];
        double bytes = task->repeats * task->bytes;

        if (task->kind == TASK_COPY || task->kind == TASK_UPLOAD)
            written[task->destination] += bytes;
        if (task->kind != TASK_LAUNCH && task->destination != NO_BUFFER)
            scaling->buffers[task->destination].transferred += bytes;
        if (task->kind != TASK_LAUNCH && task->source != NO_BUFFER)
            scaling->buffers[task->source].transferred += bytes;
    }

    for (uint32_t index = 0; index < work->buffer_count; index++) {
        struct scaled_buffer *buffer = &scaling->buffers[index];

        for (size_t i = 0; i < work->kernel_count; i++) {
            for (uint32_t part = 0; part < work->kernels[i].part_count; part++)
                written[index] += work->kernels[i].parts[part].buffers[index].written.span;
        }

        buffer->is_argument = work->buffers[index].argument >= 0;
        buffer->bytes = work->buffers[index].bytes;
        if (!buffer->is_argument && written[index] > 0)
            buffer->bytes = fmin(buffer->bytes, written[index]);
        buffer->holds_partial_results =
            !buffer->is_argument && buffer->bytes < DATA_SHARE * sizes_data_bytes(scaling->checked);
    }
}

static double find_least_moved(const struct call_work *work, uint32_t buffer, double bytes)
{
    struct small_parts small = {COVERING_SHARE * bytes};

    for (size_t i = 0; i < work->kernel_count; i++) {
        for (uint32_t part = 0; part < work->kernels[i].part_count; part++)
            count_part(&small, part_moved_bytes(&work->kernels[i].parts[part], buffer));
    }
    return small.total > 2 * FREE_SHARE * bytes ? FREE_SHARE * bytes / small.count
                                                : small.threshold;
}

static double find_least_multiplies(const struct call_work *work, double needed)
{
    struct small_parts small = {ARITHMETIC_SHARE * needed};

    for (size_t i = 0; i < work->kernel_count; i++) {
        for (uint32_t part = 0; part < work->kernels[i].part_count; part++)
            count_part(&small, work->kernels[i].parts[part].amounts[AMOUNT_MULTIPLIES]);
    }

    bool is_split = small.others < (1 - DATA_SHARE) * needed && small.total > DATA_SHARE * needed;
    return is_split ? DATA_SHARE * needed / small.count : small.threshold;
}

/* Whether each store to it could have taken its place from a counter, in a kernel that uses no
 * atomics for anything else. */
static bool is_filled_by_a_counter(const struct call_work *work, uint32_t buffer)
{
    for (size_t i = 0; i < work->kernel_count; i++) {
        double stores = 0;
        double atomics = 0;

        for (uint32_t part = 0; part < work->kernels[i].part_count; part++) {
            stores += work->kernels[i].parts[part].buffers[buffer].written.span / SECTOR_BYTES;
            atomics += work->kernels[i].parts[part].amounts[AMOUNT_ATOMIC_SECTORS];
        }
        if (stores > 0 && (atomics < stores / 2 || atomics > 2 * stores))
            return false;
    }
    return true;
}

/* As a list of the k largest is: a word or two for each unit of a size that does not change. */
static bool is_list_of_fixed_length(const struct scaling *scaling, uint32_t buffer)
{
    double bytes = scaling->work->buffers[buffer].bytes;

    for (int i = 0; i < SIZE_LIMIT; i++) {
        double size = scaling->checked->scalars[i];

        if (size == scaling->target->scalars[i] && (bytes == 4 * size || bytes == 8 * size))
            return is_filled_by_a_counter(scaling->work, buffer);
    }
    return false;
}

struct scaling scaling_create(const struct call_work *work, const struct call_sizes *checked,
                              const struct call_sizes *target)
{
    struct scaling scaling = {
        .work = work,
        .checked = checked,
        .target = target,
        .data_ratio = fmax(sizes_data_bytes(target), 1) / fmax(sizes_data_bytes(checked), 1),
        .least_multiplies = find_least_multiplies(work, checked->flops / 2),
    };

    scaling.work_ratio =
        fmax(scaling.data_ratio, checked->flops > 0 ? target->flops / checked->flops : 0);
    find_extents(&scaling);
    for (uint32_t i = 0; i < work->buffer_count; i++) {
        struct scaled_buffer *buffer = &scaling.buffers[i];
        int argument = work->buffers[i].argument;

        buffer->least_moved = find_least_moved(work, i, buffer->bytes);
        if (buffer->is_argument)
            buffer->ratio =
                fmax(target->buffer_bytes[argument], 1) / fmax(checked->buffer_bytes[argument], 1);
        else if (buffer->holds_partial_results && is_list_of_fixed_length(&scaling, i))
            buffer->ratio = 1;
    }
    return scaling;
}

bool scaling_has_one_size(const struct scaling *scaling)
{
    int changed = 0;

    for (int i = 0; i < SIZE_LIMIT; i++)
        changed += scaling->checked->scalars[i] != scaling->target->scalars[i];
    return changed == 1;
}

static double covered_ratio(const struct scaling *scaling, uint32_t index)
{
    if (index == NO_BUFFER)
        return 0;

    const struct scaled_buffer *buffer = &scaling->buffers[index];
    return buffer->transferred >= COVERING_SHARE * buffer->bytes ? buffer->ratio : 0;
}

double scaling_transfer_ratio(const struct scaling *scaling, const struct task_record *task)
{
    double ratio =
        fmax(covered_ratio(scaling, task->source), covered_ratio(scaling, task->destination));

    if (ratio > 0)
        return fmin(ratio, scaling->data_ratio);
    return task->bytes >= COVERING_SHARE * sizes_data_bytes(scaling->checked) ? scaling->data_ratio
                                                                              : 1;
}

#include "runner/model/growth.h"

#include "runner/model/card.h"
#include "runner/model/trend.h"

#include <math.h>

/* Of a kernel's instructions. */
#define SIGNIFICANT_SHARE (1.0 / 10)

/* Sampling and padding explain a walk that falls short by less than this. */
#define CONTRADICTING_BOOST 1.5

/* Unrolling lets this many times as many loads be on their way at once. */
#define MOST_UNROLLING 16

#define LARGEST_TILE 256
#define MOST_PADDING 4

struct launch_sums launch_sums(const struct task_list *list, uint32_t kernel)
{
    struct launch_sums sums = {.is_walked = true, .least_shared_bytes = UINT64_MAX};

    for (size_t index = 0; index < list->count; index++) {
        const struct task_record *task = &list->tasks[index];

        if (task->kind != TASK_LAUNCH || task->kernel != kernel)
            continue;

        sums.launches += task->repeats;
        sums.blocks += task->repeats * shape_blocks(&task->shape);
        sums.warps += task->repeats * shape_blocks(&task->shape) * shape_warps(&task->shape);
        if (sums.least_shared_bytes > task->shape.dynamic_shared_bytes)
            sums.least_shared_bytes = task->shape.dynamic_shared_bytes;
        sums.most_threads = fmax(sums.most_threads, shape_threads(&task->shape));
        sums.is_walked &= task->is_walked;
        if (!sums.largest || shape_blocks(&task->shape) > shape_blocks(sums.largest))
            sums.largest = &task->shape;

        for (int part = 0; part < PART_LIMIT; part++) {
            sums.walked[part].is_scattered |= task->walked[part].is_scattered;
            sums.walked[part].depends_on_data |= task->walked[part].depends_on_data;
            for (int i = 0; i < MEASURE_COUNT; i++) {
                sums.walked[part].total[i] += task->repeats * task->walked[part].total[i];
                sums.walked[part].most[i] += task->repeats * task->walked[part].most[i];
            }
        }
    }
    return sums;
}

static struct part_growth uniform_growth(double factor)
{
    return (struct part_growth){{factor, factor, factor, factor}, .boost = 1};
}

/* The code outside loops does no less in each warp than it was seen to, and a loop no less for each
 * byte that it moves. A tile in shared memory may have been partly empty. */
static struct part_growth walked_growth(const struct walked_part *from,
                                        const struct walked_part *to, double least_issue)
{
    struct part_growth growth = {.boost = 1, .is_from_walk = true};
    double *factors = growth.factors;

    for (int i = 0; i < MEASURE_COUNT; i++)
        factors[i] = from->total[i] > 0 ? to->total[i] / from->total[i] : factors[i - (i > 0)];

    double unrolled = factors[MEASURE_BYTES] / MOST_UNROLLING;
    factors[MEASURE_SHARED] = fmax(factors[MEASURE_SHARED], unrolled);
    factors[MEASURE_ROUNDS] = fmax(factors[MEASURE_ROUNDS], unrolled);
    if (least_issue == 0)
        least_issue = factors[from->total[MEASURE_SHARED] > 0 ? MEASURE_SHARED : MEASURE_BYTES];

    factors[MEASURE_ISSUE] = fmax(factors[MEASURE_ISSUE], least_issue);
    factors[MEASURE_SHARED] = fmax(factors[MEASURE_SHARED], least_issue);
    return growth;
}

static struct part_growth unchecked_growth(const struct kernel_work *kernel, uint32_t index,
                                           const struct kernel_growth *growth,
                                           const struct launch_sums *from,
                                           const struct launch_sums *to)
{
    const struct part_work *part = &kernel->parts[index];
    const struct walked_part *walked = &from->walked[index];
    double run_share = part->amounts[AMOUNT_ISSUE] / walked->total[MEASURE_ISSUE];
    double blocks_each = from->blocks / from->launches;

    if (!from->is_walked || !to->is_walked || walked->total[MEASURE_ISSUE] == 0 ||
        (walked->depends_on_data && run_share < COVERING_SHARE))
        return uniform_growth(part->parent == 0
                                  ? to->warps / from->warps
                                  : growth->parts[part->parent].factors[MEASURE_ISSUE]);

    struct part_growth found =
        walked_growth(walked, &to->walked[index], index == 0 ? to->warps / from->warps : 0);

    /* The walk takes every block into code that only the last to finish runs. */
    for (int i = 0;
         index > 0 && run_share * blocks_each < 2 && blocks_each > 4 && i < MEASURE_COUNT; i++)
        found.factors[i] *= blocks_each / (to->blocks / to->launches);
    return found;
}

static void raise_to(struct part_growth *growth, double floor)
{
    double boost = floor / growth->factors[MEASURE_BYTES];

    if (!(boost > 1))
        return;
    if (isinf(boost))
        *growth = uniform_growth(floor);
    for (int i = 0; i < MEASURE_COUNT && !isinf(boost); i++)
        growth->factors[i] *= boost;
    growth->boost *= boost;
}

/* A small part, or the code outside loops, may take a first or a last element that others make up
 * for. */
static double data_floor(const struct scaling *scaling, const struct kernel_work *kernel,
                         const struct kernel_growth *growth, uint32_t index)
{
    double highest = 0;

    for (uint32_t i = 0; i < scaling->work->buffer_count; i++) {
        const struct scaled_buffer *buffer = &scaling->buffers[i];
        double moved = part_moved_bytes(&kernel->parts[index], i);
        double ratio = fmin(buffer->ratio, buffer->is_argument ? INFINITY : scaling->work_ratio);
        bool is_made_up_for = index == 0 || moved < COVERING_SHARE * buffer->bytes;
        double wanted = moved * ratio;

        if (moved == 0 || moved < buffer->least_moved || buffer->holds_partial_results)
            continue;
        for (uint32_t other = 0; is_made_up_for && other < kernel->part_count; other++) {
            double excess = growth->parts[other].factors[MEASURE_BYTES] - ratio;

            wanted -=
                other == index ? 0 : part_moved_bytes(&kernel->parts[other], i) * fmax(excess, 0);
        }
        highest = fmax(highest, wanted / moved);
    }
    return highest;
}

/* A loop must read all partial results once, unless further levels of launches may reduce them. A
 * few of them take a warp as long as a whole line would. */
static double results_floor(const struct scaling *scaling, const struct part_work *part)
{
    double highest = 0;

    for (uint32_t i = 0; i < scaling->work->buffer_count; i++) {
        const struct scaled_buffer *buffer = &scaling->buffers[i];
        double read = part->buffers[i].read.bytes;
        double filled = fmin(buffer->bytes, buffer->filled);

        if (buffer->holds_partial_results && !buffer->has_more_levels && read > 0 &&
            read >= COVERING_SHARE * filled)
            highest = fmax(highest, fmin(filled / fmax(read, LINE_BYTES), 1) * buffer->ratio);
    }
    return highest;
}

/* How much more of the smaller grid is padding, if tiles of one size explain both grids. */
static double padding_ratio(const struct scaling *scaling, const struct launch_shape *from,
                            const struct launch_shape *to)
{
    double ratio = 1;

    for (int axis = 0; axis < 3; axis++) {
        double most = 1;

        for (int i = 0; i < SIZE_LIMIT; i++) {
            double small = scaling->checked->scalars[i];
            double large = scaling->target->scalars[i];

            for (int tile = 2; tile <= LARGEST_TILE; tile *= 2) {
                if (ceil(small / tile) == from->grid[axis] &&
                    ceil(large / tile) == to->grid[axis] && to->grid[axis] > from->grid[axis])
                    most = fmax(most, from->grid[axis] / small / (to->grid[axis] / large));
            }
        }
        ratio *= most;
    }
    return fmin(ratio, MOST_PADDING);
}

/* For a problem whose arithmetic grows faster than its data, as a product of matrices does. */
static double arithmetic_floor(const struct scaling *scaling, const struct part_work *part)
{
    double flops = scaling->checked->flops;

    if (flops == 0 || scaling->target->flops / flops < CONTRADICTING_BOOST * scaling->data_ratio ||
        part->amounts[AMOUNT_MULTIPLIES] < scaling->least_multiplies)
        return 0;
    return scaling->target->flops / flops;
}

static bool is_significant(const struct kernel_work *kernel, uint32_t index)
{
    double issue = 0;

    for (uint32_t i = 0; i < kernel->part_count; i++)
        issue += kernel->parts[i].amounts[AMOUNT_ISSUE];
    return kernel->parts[index].amounts[AMOUNT_ISSUE] >= SIGNIFICANT_SHARE * issue;
}

struct kernel_growth growth_find(const struct scaling *scaling, const struct kernel_work *kernel,
                                 const struct launch_sums *from, const struct launch_sums *to)
{
    double padding = padding_ratio(scaling, from->largest, to->largest);
    double power = trend_find(kernel, scaling->checked, scaling->target).bytes;
    struct kernel_growth growth = {0};

    for (uint32_t i = 0; i < kernel->part_count; i++)
        growth.parts[i] = unchecked_growth(kernel, i, &growth, from, to);

    for (uint32_t i = 0; i < kernel->part_count; i++) {
        const struct part_work *part = &kernel->parts[i];
        bool is_trusted = growth.parts[i].is_from_walk && !from->walked[i].depends_on_data;
        bool follows_trend = scaling_has_one_size(scaling) && (!is_trusted || power == 2) &&
                             is_significant(kernel, i);
        double floor = fmax(pow(data_floor(scaling, kernel, &growth, i), follows_trend ? power : 1),
                            arithmetic_floor(scaling, part) / padding);

        /* A loop turns no less often, each time that it is reached, than it was seen to. */
        double reached = part->parent == 0
                             ? fmin(to->warps / from->warps, scaling->data_ratio)
                             : fmin(growth.parts[part->parent].factors[MEASURE_BYTES],
                                    growth.parts[part->parent].factors[MEASURE_ISSUE]);
        if (i > 0 && is_significant(kernel, i))
            floor = fmax(floor, reached / padding);

        raise_to(&growth.parts[i], floor);
        bool scatters_anew = to->walked[i].is_scattered && !from->walked[i].is_scattered &&
                             is_significant(kernel, i);
        growth.is_contradicted |=
            scatters_anew || (is_trusted && growth.parts[i].boost > CONTRADICTING_BOOST);
        if (i > 0)
            raise_to(&growth.parts[i], results_floor(scaling, part));
    }
    return growth;
}

void growth_fill_buffers(struct scaling *scaling, const struct kernel_work *kernel,
                         const struct kernel_growth *growth, const struct launch_sums *from,
                         const struct launch_sums *to)
{
    for (uint32_t buffer = 0; buffer < scaling->work->buffer_count; buffer++) {
        double before = 0;
        double after = 0;

        for (uint32_t i = 0; i < kernel->part_count; i++) {
            double written = kernel->parts[i].buffers[buffer].written.bytes;

            before += written;
            after += written * growth->parts[i].factors[MEASURE_BYTES];
        }

        struct scaled_buffer *filled = &scaling->buffers[buffer];
        if (filled->ratio != 0 || before == 0)
            continue;

        /* What is written many times over, as counters are, need not be larger for more data. */
        bool holds_counters =
            filled->holds_partial_results && before > 2 * filled->bytes * from->launches;
        double ratio = after / to->launches / (before / from->launches);

        filled->ratio = holds_counters ? 1 : fmin(ratio, 2 * scaling->work_ratio);
        filled->filled = before;
        filled->has_more_levels = to->is_walked && to->launches > from->launches;
    }
}

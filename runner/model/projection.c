#include "runner/model/projection.h"

#include "base/memory.h"
#include "runner/model/growth.h"
#include "runner/model/trend.h"

#include <math.h>

/* Work that is inferred counts this much more, so that hiding it from the plan never pays. */
#define INFERENCE_MARGIN 1.1

/* A kernel that reads this much in a single block has shown that it does not spread. */
#define MUCH_FOR_ONE_BLOCK (128.0 * KIB)

/* A grid is believed to grow up to this many times as fast as the data. */
#define GRID_ALLOWANCE 2

/* Of the pace so far, which padding to a power of two may overstate. */
#define LAUNCH_PACE (2.0 / 3)
#define MANY_LAUNCHES 16

#define MOST_OF_A_ROW_EACH 8

#define SLIGHT_SHARE 1e-4

/* One kernel at the two sizes. */
struct kernel_projection {
    const struct task_list *list; /* the launches at the larger size; NULL until it is known */
    struct launch_sums from;
    struct launch_sums to;
    struct kernel_growth growth;
    double most_blocks;
    double most_threads;
};

struct projector {
    struct scaling scaling;
    const struct task_list *plan;
    struct task_list inferred;
    struct kernel_projection *kernels;
    struct projection out;
};

/* One block may have been enough only because it has a thread for each row, or the like. */
static double blocks_for_rows(const struct scaling *scaling, double threads)
{
    double blocks = 1;

    for (int i = 0; i < SIZE_LIMIT; i++) {
        if (scaling->checked->scalars[i] <= threads)
            blocks = fmax(blocks, ceil(scaling->target->scalars[i] / threads));
    }
    return blocks;
}

/* By one of its launches in the checked call, on average. */
static double bytes_read(const struct kernel_work *kernel, const struct launch_sums *from)
{
    double read = 0;

    for (uint32_t part = 0; part < kernel->part_count; part++) {
        for (int i = 0; i < BUFFER_LIMIT; i++)
            read += kernel->parts[part].buffers[i].read.bytes / from->launches;
    }
    return read;
}

/* A kernel that reads the data keeps its blocks as small as they were checked, unless they had a
 * thread for each element of a row, or for a few of them. */
static double believable_threads(const struct scaling *scaling, const struct kernel_work *kernel,
                                 const struct launch_sums *from)
{
    double threads = from->most_threads;

    if (bytes_read(kernel, from) < COVERING_SHARE * sizes_data_bytes(scaling->checked))
        return INFINITY;

    for (int i = 0; i < SIZE_LIMIT; i++) {
        double row = scaling->checked->scalars[i];

        if (row > 0 && row <= MOST_OF_A_ROW_EACH * from->most_threads)
            threads = fmax(threads, from->most_threads * scaling->target->scalars[i] / row);
    }
    return threads;
}

static double believable_blocks(const struct scaling *scaling, const struct kernel_work *kernel,
                                const struct launch_sums *from)
{
    const struct sighting *largest = trend_largest_call(kernel, INFINITY);
    double most = trend_most_blocks(kernel);
    double data_bytes = sizes_data_bytes(scaling->checked);
    double read = bytes_read(kernel, from);

    if (!trend_has_spread(kernel) && read >= COVERING_SHARE * data_bytes &&
        fmin(read / data_bytes, 1) * largest->data_bytes >= MUCH_FOR_ONE_BLOCK)
        return blocks_for_rows(scaling, shape_threads(from->largest));
    return most * GRID_ALLOWANCE * fmax(scaling->work_ratio, 1);
}

static void add_task(struct task_list *list, const struct task_record *task)
{
    list->tasks = xgrow(list->tasks, list->count, sizeof *list->tasks);
    list->tasks[list->count++] = *task;
}

/* Takes the kernel to go on as it did in the checked calls. */
static void infer(struct projector *projector, uint32_t index)
{
    struct scaling *scaling = &projector->scaling;
    const struct task_list *checked = &scaling->work->list;
    const struct kernel_work *kernel = &scaling->work->kernels[index];
    struct kernel_projection *projection = &projector->kernels[index];
    struct trend trend = trend_find(kernel, scaling->checked, scaling->target);
    double ratio = fmax(scaling->data_ratio, 1);

    /* A kernel that only the larger calls use has no trend, but the plan may show its grid. */
    if (!trend.is_known && projection->to.largest)
        trend.has_fixed_grid =
            shape_blocks(projection->to.largest) == shape_blocks(projection->from.largest);

    for (size_t i = 0; i < checked->count; i++) {
        struct task_record task = checked->tasks[i];

        if (task.kind != TASK_LAUNCH || task.kernel != index)
            continue;
        task.repeats *= pow(ratio, trend.launches);
        task.is_walked = false;
        task.idle_share = 0;
        if (!trend.has_fixed_grid)
            task.shape.grid[0] = (uint32_t)fmin(ceil(task.shape.grid[0] * ratio), INT32_MAX);
        add_task(&projector->inferred, &task);
    }

    /* What it keeps for itself may grow as fast as the arithmetic, as a matrix of scores does. */
    for (uint32_t i = 0; i < scaling->work->buffer_count; i++) {
        struct scaled_buffer *buffer = &scaling->buffers[i];

        for (uint32_t part = 0; part < kernel->part_count && !buffer->holds_partial_results;
             part++) {
            if (buffer->ratio == 0 && kernel->parts[part].buffers[i].written.bytes > 0)
                buffer->ratio = scaling->work_ratio;
        }
    }

    projection->list = &projector->inferred;
    projection->to = launch_sums(projection->list, index);
    projection->growth = growth_find(scaling, kernel, &projection->from, &projection->to);

    for (uint32_t part = 0; part < kernel->part_count; part++) {
        for (int i = 0; i < MEASURE_COUNT; i++)
            projection->growth.parts[part].factors[i] *= INFERENCE_MARGIN;
    }
}

/* Many launches that have been growing in number go on growing, at least with the logarithm. */
static double least_launches(const struct scaling *scaling, const struct kernel_work *kernel,
                             double launches)
{
    double added = trend_find(kernel, scaling->checked, scaling->target).added_launches;

    if (scaling->data_ratio < 1 || launches < MANY_LAUNCHES || !scaling_has_one_size(scaling))
        return launches * fmin(scaling->data_ratio, 1);
    return launches + LAUNCH_PACE * added * log(scaling->data_ratio);
}

static bool follow_plan(struct projector *projector, uint32_t index)
{
    const struct scaling *scaling = &projector->scaling;
    struct kernel_projection *projection = &projector->kernels[index];

    projection->list = projector->plan;
    projection->to = launch_sums(projector->plan, index);
    if (projection->to.launches <
            least_launches(scaling, &scaling->work->kernels[index], projection->from.launches) ||
        (projection->from.is_walked && !projection->to.is_walked))
        return false;

    projection->growth =
        growth_find(scaling, &scaling->work->kernels[index], &projection->from, &projection->to);
    return !projection->growth.is_contradicted;
}

static void project_kernel(struct projector *projector, uint32_t index)
{
    struct scaling *scaling = &projector->scaling;
    const struct kernel_work *kernel = &scaling->work->kernels[index];
    struct kernel_projection *projection = &projector->kernels[index];

    projection->from = launch_sums(&scaling->work->list, index);
    projection->most_blocks = believable_blocks(scaling, kernel, &projection->from);
    projection->most_threads = believable_threads(scaling, kernel, &projection->from);
    if (!projector->plan || !follow_plan(projector, index))
        infer(projector, index);
    growth_fill_buffers(scaling, kernel, &projection->growth, &projection->from, &projection->to);
}

/* In the order of the call, so that what fills a buffer comes before what reads it. */
static void project_kernels(struct projector *projector)
{
    struct scaling *scaling = &projector->scaling;
    const struct task_list *checked = &scaling->work->list;

    for (size_t index = 0; index < checked->count; index++) {
        const struct task_record *task = &checked->tasks[index];

        if (task->kind == TASK_LAUNCH && !projector->kernels[task->kernel].list)
            project_kernel(projector, task->kernel);
        if ((task->kind == TASK_COPY || task->kind == TASK_UPLOAD) &&
            task->destination != NO_BUFFER && scaling->buffers[task->destination].ratio == 0)
            scaling->buffers[task->destination].ratio = scaling_transfer_ratio(scaling, task);
    }
}

static struct projected_task *emit(struct projection *out, const struct task_record *task)
{
    out->tasks = xgrow(out->tasks, out->count, sizeof *out->tasks);
    out->tasks[out->count] = (struct projected_task){
        task->kind,
        task->repeats,
        task->bytes,
        task->kernel,
        task->shape,
        .parallel_blocks = shape_blocks(&task->shape),
        .parallel_threads = shape_threads(&task->shape),
        .starts = shape_blocks(&task->shape),
        .idle_share = task->idle_share,
        .constant_span = task->constant_span,
    };
    return &out->tasks[out->count++];
}

static struct part_factors share_growth(const struct kernel_projection *kernel, uint32_t part,
                                        const struct task_record *task, bool has_atomics)
{
    const struct part_growth *growth = &kernel->growth.parts[part];
    const struct walked_part *from = &kernel->from.walked[part];
    const struct walked_part *to = &kernel->to.walked[part];
    const struct walked_part *own = &task->walked[part];
    double by_warps = shape_blocks(&task->shape) * shape_warps(&task->shape) / kernel->to.warps;
    struct part_factors factors = {0};

    for (int i = 0, measure = 0; i < MEASURE_COUNT; i++) {
        measure = to->total[i] > 0 && from->most[i] > 0 ? i : measure;

        bool is_walked = growth->is_from_walk && to->total[measure] > 0;

        factors.total[i] =
            growth->factors[i] * (is_walked ? own->total[measure] / to->total[measure] : by_warps);

        /* Blocks that take their work from a counter share it evenly on a card, though not here. */
        if (!is_walked || (from->depends_on_data && has_atomics))
            continue;

        double of_slowest = own->most[measure] / from->most[measure];
        double raised = growth->factors[i] * from->total[measure] / to->total[measure];

        factors.longest[i] = growth->boost * of_slowest;
        factors.most[i] = fmax(raised, growth->boost) * of_slowest;
    }
    return factors;
}

/* Fewer threads do each block's work, so their paths are longer. */
static void narrow_blocks(struct projected_task *task, uint32_t threads)
{
    double longer = (double)task->parallel_threads / threads;

    task->parallel_threads = threads;
    task->path_factor *= longer;
    for (int part = 0; part < PART_LIMIT; part++) {
        for (int i = 0; i < MEASURE_COUNT; i++) {
            task->parts[part].longest[i] *= longer;
            task->parts[part].most[i] *= longer;
        }
    }
}

static void emit_launch(struct projector *projector, const struct task_record *task)
{
    const struct kernel_work *work = &projector->scaling.work->kernels[task->kernel];
    const struct kernel_projection *kernel = &projector->kernels[task->kernel];
    struct projected_task *out = emit(&projector->out, task);
    bool has_atomics = false;

    for (uint32_t part = 0; part < work->part_count; part++)
        has_atomics |= work->parts[part].amounts[AMOUNT_ATOMIC_SECTORS] > 0;
    for (uint32_t part = 0; part < work->part_count; part++)
        out->parts[part] = share_growth(kernel, part, task, has_atomics);

    if (projector->scaling.data_ratio > 1 &&
        out->shape.dynamic_shared_bytes < kernel->from.least_shared_bytes)
        out->shape.dynamic_shared_bytes = kernel->from.least_shared_bytes;
    out->parallel_blocks = fmin(out->parallel_blocks, kernel->most_blocks);
    out->path_factor = kernel->from.warps / kernel->from.blocks / shape_warps(&task->shape);
    if (out->parallel_threads > kernel->most_threads)
        narrow_blocks(out, (uint32_t)kernel->most_threads);
    out->is_inferred = kernel->list != projector->plan;
    if (!out->is_inferred)
        out->starts *= fmin(kernel->growth.parts[0].boost, projector->scaling.data_ratio);
    else
        out->starts *= INFERENCE_MARGIN;
}

/* A kernel that no checked work stands for costs only its start. If another has been inferred,
 * this one takes its place, and is left out. */
static void emit_plan(struct projector *projector)
{
    const struct task_list *plan = projector->plan;

    for (size_t index = 0; index < plan->count; index++) {
        const struct task_record *task = &plan->tasks[index];

        const struct task_list *list =
            task->kind == TASK_LAUNCH ? projector->kernels[task->kernel].list : NULL;

        if (list == plan)
            emit_launch(projector, task);
        else if (task->kind != TASK_LAUNCH || (!list && projector->inferred.count == 0))
            emit(&projector->out, task);
    }
}

/* Adds what the plan's transfers of one kind lack, beside those that were checked. */
static void emit_missing_transfers(struct projector *projector, enum task_kind kind)
{
    const struct task_list *checked = &projector->scaling.work->list;
    const struct task_list *plan = projector->plan;
    struct task_record missing = {kind};

    for (size_t index = 0; index < checked->count; index++) {
        const struct task_record *task = &checked->tasks[index];

        if (task->kind == kind) {
            missing.repeats += task->repeats;
            missing.bytes +=
                task->repeats * task->bytes * scaling_transfer_ratio(&projector->scaling, task);
        }
    }
    for (size_t i = 0; plan && i < plan->count; i++) {
        if (plan->tasks[i].kind == kind) {
            missing.repeats -= plan->tasks[i].repeats;
            missing.bytes -= plan->tasks[i].repeats * plan->tasks[i].bytes;
        }
    }

    /* Rounding may leave a few bytes over. */
    if (missing.repeats <= 0 && missing.bytes <= SLIGHT_SHARE * projector->out.data_bytes)
        return;
    missing.repeats = fmax(missing.repeats, 1);
    missing.bytes = fmax(missing.bytes, 0) / missing.repeats;
    emit(&projector->out, &missing);
}

struct projection projection_create(const struct call_work *work, const struct call_sizes *checked,
                                    const struct call_sizes *target, const struct task_list *plan)
{
    AUTO_FREE struct kernel_projection *kernels = xcalloc(work->kernel_count + 1, sizeof *kernels);
    struct projector projector = {scaling_create(work, checked, target), plan, .kernels = kernels,
                                  .out = {work, .data_bytes = sizes_data_bytes(target)}};

    project_kernels(&projector);

    if (plan)
        emit_plan(&projector);
    for (size_t i = 0; i < projector.inferred.count; i++)
        emit_launch(&projector, &projector.inferred.tasks[i]);
    for (int kind = TASK_SET; kind < TASK_KIND_COUNT; kind++)
        emit_missing_transfers(&projector, kind);

    for (uint32_t i = 0; i < work->buffer_count; i++) {
        double ratio = projector.scaling.buffers[i].ratio;

        projector.out.buffer_bytes[i] =
            projector.scaling.buffers[i].bytes * (ratio > 0 ? ratio : 1);
    }
    free(projector.inferred.tasks);
    return projector.out;
}

void projection_free(struct projection *projection)
{
    free(projection->tasks);
}

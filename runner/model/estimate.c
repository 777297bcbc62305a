#include "runner/model/estimate.h"

#include <math.h>

/* Data that is loaded more often than this is shared among threads. */
#define MOST_PASSES 3

/* Of what L2 keeps, this much may still be unwritten when a call ends. */
#define DIRTY_SHARE 0.25

/* How much of each buffer the L2 cache holds. A call starts with none. */
struct l2_contents {
    double held[BUFFER_LIMIT];
};

/* What a launch does with one buffer, in bytes. */
struct buffer_traffic {
    double read; /* each byte once */
    double written;
    double filled; /* of the sectors that are written */
    double passes; /* each byte once for every part that reads it */
};

static enum measure measure_of(enum amount amount)
{
    if (amount == AMOUNT_PATH_WAITS || amount == AMOUNT_PATH_ROUNDS)
        return MEASURE_ROUNDS;
    if (amount == AMOUNT_SHARED_PASSES || amount == AMOUNT_SHARED_LOADS)
        return MEASURE_SHARED;
    return amount < AMOUNT_GLOBAL_PASSES ? MEASURE_ISSUE : MEASURE_BYTES;
}

static bool is_of_path(enum amount amount)
{
    return amount >= AMOUNT_PATH_ISSUE && amount < AMOUNT_PATH_ISSUE + PATH_AMOUNTS;
}

static void add_grown(double *totals, const double *amounts, const struct projected_task *task,
                      uint32_t part)
{
    for (int i = 0; i < AMOUNT_COUNT; i++)
        totals[i] += amounts[i] * task->parts[part].total[measure_of(i)] *
                     (is_of_path(i) ? task->path_factor : 1);
}

struct wasted estimate_waste(const struct grown_launch *launch, enum waste waste)
{
    struct wasted total = {0};

    for (uint32_t part = 0; part < launch->kernel->part_count; part++) {
        const struct wasted *wasted = &launch->kernel->parts[part].wastes[waste];
        double weight = wasted->weight * launch->task->parts[part].total[MEASURE_BYTES];

        add_grown(total.amounts, wasted->amounts, launch->task, part);
        if (weight > total.weight) {
            total.weight = weight;
            total.line = wasted->line;
        }
    }
    return total;
}

static struct buffer_traffic find_traffic(const struct grown_launch *launch, uint32_t buffer,
                                          double size)
{
    struct buffer_traffic traffic = {0};

    for (uint32_t part = 0; part < launch->kernel->part_count; part++) {
        const struct buffer_use *use = &launch->kernel->parts[part].buffers[buffer];
        double factor = launch->task->parts[part].total[MEASURE_BYTES];

        traffic.passes += fmin(use->read.span * factor, size);
        traffic.written = fmin(traffic.written + use->written.span * factor, size);
        traffic.filled += use->written.bytes * factor;
    }
    traffic.read = fmin(traffic.passes, size);
    return traffic;
}

/* 1 for data that a cache keeps, falling to 0 for half as much again. */
static double share_kept(double bytes, double kept)
{
    return fmin(fmax(3 - 2 * bytes / kept, 0), 1);
}

/* Work that grows by reaching warps that were idle makes no block's path longer, so the paths of
 * all blocks come to no more than the slowest one's for each. */
static void add_parts(struct grown_launch *launch)
{
    for (uint32_t index = 0; index < launch->kernel->part_count; index++) {
        const struct part_work *part = &launch->kernel->parts[index];
        const struct part_factors *factors = &launch->task->parts[index];
        double grown[AMOUNT_COUNT] = {0};

        add_grown(grown, part->amounts, launch->task, index);
        for (int i = 0; i < PATH_AMOUNTS; i++) {
            enum measure measure = measure_of(AMOUNT_PATH_ISSUE + i);
            double most = part->longest[i] * factors->most[measure] * launch->work.starts;

            launch->work.longest[i] += part->longest[i] * factors->longest[measure];
            if (most > 0)
                grown[AMOUNT_PATH_ISSUE + i] = fmin(grown[AMOUNT_PATH_ISSUE + i], most);
        }
        for (int i = 0; i < AMOUNT_COUNT; i++)
            launch->work.amounts[i] += grown[i];
    }
}

/* Rounds of loads that hit begin to wait, as their share of the hits turns into misses. */
static void add_waits(double *path, double growth, double share_of_hits)
{
    double *waits = &path[AMOUNT_PATH_WAITS - AMOUNT_PATH_ISSUE];
    double rounds = path[AMOUNT_PATH_ROUNDS - AMOUNT_PATH_ISSUE];

    *waits = fmin(fmax(*waits * growth, *waits + share_of_hits * (rounds - *waits)), rounds);
}

/* A later pass over a block's data may have hit the L1 cache only because the problem was small. */
static void add_l1_misses(struct grown_launch *launch, double passes, double missing_share)
{
    double *amounts = launch->work.amounts;
    double more = missing_share * fmax(passes / SECTOR_BYTES - amounts[AMOUNT_L2_READS], 0);
    double growth = amounts[AMOUNT_L2_READS] > 0 ? 1 + more / amounts[AMOUNT_L2_READS] : 1;
    double hits = amounts[AMOUNT_GLOBAL_LOADS] / SECTOR_BYTES - amounts[AMOUNT_L2_READS];
    double hit_rounds = amounts[AMOUNT_PATH_ROUNDS] - amounts[AMOUNT_PATH_WAITS];

    /* A warp waits only where it fetches a new line. */
    double new_lines = more * SECTOR_BYTES / LINE_BYTES / launch->work.warps;
    double share_of_hits =
        more > 0 ? fmin(more / fmax(hits, more), new_lines / fmax(hit_rounds, 1)) : 0;

    amounts[AMOUNT_L2_READS] *= growth;
    amounts[AMOUNT_L2_READ_REQUESTS] *= growth;
    add_waits(amounts + AMOUNT_PATH_ISSUE, growth, share_of_hits);
    add_waits(launch->work.longest, growth, share_of_hits);
}

/* A thread that walks along a row of its own needs its line to stay in a cache from one element to
 * the next. Here warps ran one at a time; on a card, all that are resident compete. */
static void add_thrashing(const struct card_model *card, struct grown_launch *launch,
                          double buffers_read)
{
    struct launch_work *work = &launch->work;
    double hits = work->amounts[AMOUNT_SCATTERED_HITS];

    if (!(hits > 0 && work->amounts[AMOUNT_GLOBAL_LOADS] > 0))
        return;

    double own_share =
        fmin(MOST_PASSES * launch->distinct_bytes / work->amounts[AMOUNT_GLOBAL_LOADS], 1);
    double blocks = fmin(work->blocks, work->resident * card->multiprocessors);
    double lines = blocks * shape_threads(&launch->task->shape) * own_share * buffers_read;

    /* Threads whose rows are short share their lines. */
    double live = fmin(lines * LINE_BYTES, launch->distinct_bytes * blocks / work->blocks);
    double misses =
        hits * (1 - share_kept(live / fmin(blocks, card->multiprocessors), card->l1_kept_bytes));

    work->amounts[AMOUNT_L2_READS] += misses;
    work->amounts[AMOUNT_L2_READ_REQUESTS] += misses;
    launch->thrashed_bytes =
        misses * MEMORY_ACCESS_BYTES * (1 - share_kept(live, card->l2_kept_bytes));
    work->memory_read += launch->thrashed_bytes;
    work->partial_share = fmax(work->partial_share, 1 - share_kept(live, card->l2_kept_bytes));
}

/* Constants that outgrow their cache are fetched again by each warp, a line at a time. */
static void add_constant_misses(const struct card_model *card, struct grown_launch *launch)
{
    double *amounts = launch->work.amounts;
    double missing = 1 - share_kept(launch->task->constant_span, CONSTANT_CACHE_BYTES);

    amounts[AMOUNT_GLOBAL_PASSES] +=
        missing * amounts[AMOUNT_CONSTANT_LOADS] / LINE_BYTES * card->l2_latency;
}

void estimate_add_spills(struct grown_launch *launch, double stores)
{
    double *amounts = launch->work.amounts;

    launch->spill_stores += stores;
    amounts[AMOUNT_ISSUE] += 2 * stores;
    amounts[AMOUNT_GLOBAL_PASSES] += 2 * stores;
    amounts[AMOUNT_L2_WRITES] += stores * LINE_BYTES / SECTOR_BYTES;
    amounts[AMOUNT_L2_WRITE_REQUESTS] += stores;
}

/* ptxas does not say where it spills. An instruction is taken to load and store a spilled value
 * with the square of their share of all values, since ptxas picks those that are used least. */
static double count_spill_stores(const struct grown_launch *launch)
{
    double spilled = launch->kernel->spilled_words;
    double share = spilled / (spilled + launch->kernel->info.registers);

    return share * share * launch->work.amounts[AMOUNT_ISSUE];
}

/* What a launch touches pushes out the rest. */
static void keep_in_l2(struct l2_contents *l2, const struct projection *projection,
                       const struct buffer_traffic *traffic, double room)
{
    double used = 0;
    double unused = 0;

    for (int i = 0; i < BUFFER_LIMIT; i++) {
        double touched = fmax(traffic[i].read, traffic[i].written);

        l2->held[i] = fmin(l2->held[i] + touched, projection->buffer_bytes[i]);
        *(touched > 0 ? &used : &unused) += l2->held[i];
    }
    for (int i = 0; i < BUFFER_LIMIT; i++) {
        if (traffic[i].read + traffic[i].written == 0 && unused > 0)
            l2->held[i] *= fmin(fmax(room - used, 0) / unused, 1);
    }
}

static void add_memory_traffic(const struct card_model *card, const struct projection *projection,
                               struct l2_contents *l2, struct grown_launch *launch)
{
    struct launch_work *work = &launch->work;
    struct buffer_traffic traffic[BUFFER_LIMIT] = {0};
    struct buffer_traffic all = {0};
    double footprint = 0;
    double held = 0;
    double unfilled = 0; /* bytes that L2 must read, to write whole sectors */
    double buffers_read = 0;

    for (uint32_t i = 0; i < projection->work->buffer_count; i++) {
        double size = projection->buffer_bytes[i];

        traffic[i] = find_traffic(launch, i, size);
        all.read += traffic[i].read;
        all.written += traffic[i].written;
        unfilled += fmax(traffic[i].written - traffic[i].filled - traffic[i].read, 0);
        all.passes += traffic[i].passes;
        buffers_read += traffic[i].read > card->l1_kept_bytes;
        footprint += fmax(traffic[i].read, traffic[i].written);
        if (traffic[i].read > 0)
            held += fmin(traffic[i].read, projection->work->buffers[i].argument >= 0
                                              ? traffic[i].read * l2->held[i] / size
                                              : l2->held[i]);
    }

    double running = fmin(work->resident * card->multiprocessors / work->blocks, 1);
    double on_each = all.read * running / fmin(work->blocks, card->multiprocessors);
    double kept = share_kept(footprint, card->l2_kept_bytes);

    launch->distinct_bytes = all.read;
    launch->reread_bytes =
        (all.passes - all.read) * (1 - share_kept(footprint * running, card->l2_kept_bytes));
    work->memory_read = all.read - kept * held + launch->reread_bytes;
    work->memory_written = all.written * (1 - kept);
    work->partial_share = all.written > 0 ? (1 - kept) * fmin(2 * unfilled / all.written, 1) : 0;
    add_l1_misses(launch, all.passes, 1 - share_kept(on_each, card->l1_kept_bytes));
    add_thrashing(card, launch, buffers_read);
    keep_in_l2(l2, projection, traffic, card->l2_kept_bytes);
}

static void apply(const struct what_if *what_if, const struct card_model *card,
                  struct grown_launch *launch)
{
    if (what_if->change)
        what_if->change(card, launch);
    if (what_if->skips_atomics)
        launch->work.amounts[AMOUNT_ATOMIC_TURNS] = 0;
}

static void add_to_kernel(struct kernel_time *kernel, const struct grown_launch *launch,
                          struct launch_time time)
{
    kernel->us += launch->task->repeats * time.us;
    kernel->launches += launch->task->repeats;
    if (time.us > kernel->costliest_time.us) {
        kernel->costliest = *launch;
        kernel->costliest_time = time;
    }
}

double estimate_us(const struct card_model *card, const struct projection *projection,
                   const struct what_if *what_if, struct kernel_time *kernels)
{
    struct l2_contents l2 = {0};
    const struct projected_task *last_launch = NULL;
    double us = card->call_us;

    for (size_t i = 0; i < projection->count; i++)
        last_launch =
            projection->tasks[i].kind == TASK_LAUNCH ? &projection->tasks[i] : last_launch;

    for (size_t index = 0; index < projection->count; index++) {
        const struct projected_task *task = &projection->tasks[index];

        if (task->kind != TASK_LAUNCH) {
            us += task->repeats * transfer_us(card, task->kind, task->bytes);

            /* Most of the cost of a set is in waiting for the task before it. */
            if (task == projection->tasks && task->kind == TASK_SET)
                us -= card->set_us - card->launch_us;
            continue;
        }

        const struct kernel_work *kernel = &projection->work->kernels[task->kernel];
        struct launch_shape shape = {.block = {task->parallel_threads, 1, 1},
                                     .dynamic_shared_bytes = task->shape.dynamic_shared_bytes};
        struct grown_launch launch = {kernel, task, launch_work_begin(card, &kernel->info, &shape)};

        launch.work.blocks = task->parallel_blocks;
        launch.work.starts = task->starts;
        launch.work.idle_share = task->idle_share;
        add_parts(&launch);
        estimate_add_spills(&launch, count_spill_stores(&launch));
        add_constant_misses(card, &launch);
        add_memory_traffic(card, projection, &l2, &launch);
        if (task == last_launch)
            launch.work.memory_written =
                fmax(launch.work.memory_written - DIRTY_SHARE * card->l2_kept_bytes, 0);
        if (what_if && what_if->kernel == task->kernel)
            apply(what_if, card, &launch);

        struct launch_time time = launch_time(card, &launch.work);

        us += task->repeats * time.us;
        if (kernels)
            add_to_kernel(&kernels[task->kernel], &launch, time);
    }
    return us;
}

#include "runner/model/launch.h"

#include "base/memory.h"

#include <math.h>

/* Limits overlap, but not perfectly: two that are equal take 2^(1/power) times as long as one.
 * These are the powers. */
#define QUEUE_OVERLAP 16     /* the queue of atomics or of blocks, with all else */
#define THROUGHPUT_OVERLAP 6 /* separate parts of the card */
#define UNIT_OVERLAP 3       /* the schedulers and the L1 cache */
#define MEMORY_OVERLAP 2.1   /* the memory's rate and its latency, which grows with the load */

/* What twice as many warps add to the same power for waiting and work. */
#define OVERLAP_PER_DOUBLING 0.6

/* In cycles. */
struct limits {
    double of[BOUND_COUNT];
};

struct launch_work launch_work_begin(const struct card_model *card, const struct kernel_info *info,
                                     const struct launch_shape *shape)
{
    struct residency residency =
        occupancy_residency(&card->limits, info, shape_threads(shape), shape->dynamic_shared_bytes);

    return (struct launch_work){
        .blocks = shape_blocks(shape),
        .warps = shape_warps(shape),
        .resident = fmax(residency.blocks, 1),
        .starts = shape_blocks(shape),
        .launches = 1,
    };
}

/* Between the larger of the two, for a high power, and their sum, for a power of 1. */
static double overlap(double one, double other, double power)
{
    double larger = fmax(one, other);

    return larger > 0 ? larger * pow(1 + pow(fmin(one, other) / larger, power), 1 / power) : 0;
}

static double memory_us(const struct card_model *card, double read, double written)
{
    double paired = fmin(read, written);

    return 2 * paired / card->memory_copy_bytes + (read - paired) / card->memory_read_bytes +
           (written - paired) / card->memory_write_bytes;
}

static double l2_us(const struct card_model *card, const double *amounts)
{
    double reading = fmax(amounts[AMOUNT_L2_READS] / card->l2_read_sectors,
                          amounts[AMOUNT_L2_READ_REQUESTS] / card->l2_read_requests);
    double writing = fmax(amounts[AMOUNT_L2_WRITES] / card->l2_write_sectors,
                          amounts[AMOUNT_L2_WRITE_REQUESTS] / card->l2_write_requests);

    return reading + writing + amounts[AMOUNT_ATOMIC_SECTORS] / card->atomic_sectors;
}

static double blocks_on_busiest(const struct card_model *card, const struct launch_work *work)
{
    return ceil(work->blocks / card->multiprocessors);
}

static struct limits throughput_limits(const struct card_model *card,
                                       const struct launch_work *work)
{
    const double *amounts = work->amounts;
    double blocks_each = blocks_on_busiest(card, work);
    double share = blocks_each / work->blocks;
    double schedulers = fmin(CARD_SCHEDULERS, fmin(blocks_each, work->resident) * work->warps);
    double reading =
        fmax(amounts[AMOUNT_L2_READS] * card->sector_cycles, amounts[AMOUNT_L2_READ_REQUESTS]);
    double writing = fmax(amounts[AMOUNT_L2_WRITES], 2 * amounts[AMOUNT_L2_WRITE_REQUESTS]) *
                     card->write_sector_cycles;
    double busiest_unit = amounts[AMOUNT_BARRIERS] * card->timings[CLASS_BARRIER].interval;

    for (int unit = AMOUNT_ISSUE; unit <= AMOUNT_TENSOR; unit++)
        busiest_unit = fmax(busiest_unit, amounts[unit]);

    double partial_us = work->partial_share * amounts[AMOUNT_PARTIAL_WRITES] / card->partial_writes;
    return (struct limits){{
        [BOUND_MEMORY] = card->clock_mhz *
                         (memory_us(card, work->memory_read, work->memory_written) + partial_us),
        [BOUND_L2] = fmax(card->clock_mhz * l2_us(card, amounts), fmax(reading, writing) * share),
        [BOUND_L1] = (amounts[AMOUNT_GLOBAL_PASSES] + amounts[AMOUNT_SHARED_PASSES]) * share,
        [BOUND_COMPUTE] = busiest_unit * share / schedulers,
        [BOUND_ATOMICS] = card->clock_mhz * amounts[AMOUNT_ATOMIC_TURNS] / card->atomic_bank_turns,
    }};
}

static double share_from_memory(const struct launch_work *work)
{
    double requested = SECTOR_BYTES * work->amounts[AMOUNT_L2_READS];

    return requested > 0 ? fmin(work->memory_read / requested, 1) : 0;
}

static double miss_latency(const struct card_model *card, const struct launch_work *work)
{
    return card->l2_latency - card->timings[CLASS_GLOBAL].latency +
           share_from_memory(work) * (card->memory_latency - card->l2_latency);
}

static double waiting_cycles(const double *path, double latency)
{
    return path[AMOUNT_PATH_STALLS - AMOUNT_PATH_ISSUE] +
           path[AMOUNT_PATH_WAITS - AMOUNT_PATH_ISSUE] * latency;
}

/* Each place on a multiprocessor runs its blocks one after another. */
static double latency_limit(const struct card_model *card, const struct launch_work *work)
{
    double latency = miss_latency(card, work);
    double waves = ceil(blocks_on_busiest(card, work) / work->resident);
    double each = waiting_cycles(work->amounts + AMOUNT_PATH_ISSUE, latency) / work->blocks;
    double barriers = work->amounts[AMOUNT_BARRIERS] / work->blocks / work->warps;

    each += barriers * (work->warps - USUAL_WARPS) * card->timings[CLASS_BARRIER].interval /
            CARD_SCHEDULERS;

    /* A block keeps its place until the memory has answered the unluckiest of its warps. */
    each += fmin(work->memory_read / work->blocks / work->warps / LINE_BYTES, 1) *
            card->straggler_cycles * log2(fmax(work->warps / USUAL_WARPS, 1));

    return fmax(waves * each + (waves - 1) * card->block_turnover_cycles,
                waiting_cycles(work->longest, latency));
}

/* A warp that has a scheduler to itself waits and works in turn. With more, the waiting of one
 * overlaps with the work of others. Warps that meet at barriers partly wait together. */
static double latency_overlap(const struct card_model *card, const struct launch_work *work)
{
    double blocks = fmin(blocks_on_busiest(card, work), work->resident);
    double barriers = work->amounts[AMOUNT_BARRIERS] / work->warps;
    double together = fmin(barriers / fmax(work->amounts[AMOUNT_PATH_WAITS], 1), 1);
    double each =
        pow(work->warps, 1 - together) * pow(fmin(work->warps, USUAL_WARPS), together / 2);

    return 1 + OVERLAP_PER_DOUBLING * log2(fmax(blocks * each / CARD_SCHEDULERS, 1));
}

/* Waiting lengthens the work of the multiprocessors and that of the memory, but counts only once.
 */
static double combine(const struct card_model *card, const struct launch_work *work,
                      const struct limits *limits)
{
    const double *of = limits->of;
    double waiting = of[BOUND_LATENCY];
    double power = latency_overlap(card, work);
    double on_chip =
        overlap(overlap(of[BOUND_COMPUTE], of[BOUND_L1], UNIT_OVERLAP), waiting, power);
    double in_memory = overlap(overlap(of[BOUND_MEMORY], of[BOUND_L2], THROUGHPUT_OVERLAP), waiting,
                               fmin(2 * power - 1, MEMORY_OVERLAP));
    double longer = fmax(on_chip, in_memory);

    if (longer == 0)
        return 0;

    double both = 2 * power - 1;
    double beyond = pow(fmin(on_chip, in_memory) / longer, both) - pow(waiting / longer, both);
    return overlap(longer * pow(1 + fmax(beyond, 0), 1 / both), of[BOUND_ATOMICS], QUEUE_OVERLAP);
}

static struct launch_time busy_time(const struct card_model *card, const struct launch_work *work)
{
    struct limits limits = throughput_limits(card, work);
    double fixed = card->clock_mhz * card->launch_us * work->launches;
    double starting = card->clock_mhz * card->block_start_us * work->starts;
    enum bound bound = BOUND_MEMORY;

    limits.of[BOUND_LATENCY] = latency_limit(card, work);

    /* The first wait belongs to the launch, since nothing can overlap it. */
    limits.of[BOUND_LAUNCH] = fixed + miss_latency(card, work) + STARTING_WEIGHT * starting;

    double cycles = combine(card, work, &limits);
    cycles =
        fmax(cycles, work->longest[0] + waiting_cycles(work->longest, miss_latency(card, work)));

    /* The block that starts last has all of its own path still before it. */
    const double *path = work->amounts + AMOUNT_PATH_ISSUE;
    double last_block = (path[0] + waiting_cycles(path, miss_latency(card, work))) / work->blocks;
    cycles = fixed + fmax(overlap(cycles, starting, QUEUE_OVERLAP), starting + last_block);

    for (int i = 0; i < BOUND_COUNT; i++) {
        if (limits.of[i] > limits.of[bound])
            bound = i;
    }
    return (struct launch_time){cycles / card->clock_mhz, bound};
}

struct launch_work launch_work_of_busy_blocks(const struct launch_work *work)
{
    struct launch_work busy = *work;

    busy.blocks = ceil(work->blocks * (1 - work->idle_share));
    busy.starts = work->starts * (1 - work->idle_share);
    busy.idle_share = 0;
    return busy;
}

/* Blocks start in order, so idle ones at the grid's end overlap only with the last busy ones. */
struct launch_time launch_time(const struct card_model *card, const struct launch_work *work)
{
    struct launch_work busy = launch_work_of_busy_blocks(work);
    struct launch_time time = busy_time(card, &busy);
    double places = work->resident * card->multiprocessors;
    double fixed_us = card->launch_us * work->launches;
    double last_wave_us = (time.us - fixed_us) / ceil(busy.blocks / places);
    double idle_us =
        (work->starts - busy.starts) *
        fmax(card->block_start_us, card->block_turnover_cycles / card->clock_mhz / places);

    if (idle_us > time.us)
        time.bound = BOUND_LAUNCH;
    time.us += fmax(idle_us - last_wave_us, 0);
    return time;
}

double launch_us_alone(const struct card_model *card, const struct kernel_work *kernel,
                       const struct launch_shape *shape, const struct buffer_record *buffers)
{
    struct launch_work work = launch_work_begin(card, &kernel->info, shape);
    double read[BUFFER_LIMIT] = {0};

    for (size_t index = 0; index < kernel->part_count; index++) {
        const struct part_work *part = &kernel->parts[index];

        for (int i = 0; i < AMOUNT_COUNT; i++)
            work.amounts[i] += part->amounts[i];
        for (int i = 0; i < PATH_AMOUNTS; i++)
            work.longest[i] += part->longest[i];
        for (int i = 0; i < BUFFER_LIMIT; i++)
            read[i] += part->buffers[i].read.bytes;
    }

    for (int i = 0; i < BUFFER_LIMIT; i++)
        work.memory_read += fmin(read[i], buffers[i].bytes);
    return launch_time(card, &work).us;
}

double transfer_us(const struct card_model *card, enum task_kind kind, double bytes)
{
    switch (kind) {
    case TASK_SET:
        return card->set_us + memory_us(card, 0, bytes);
    case TASK_COPY:
        return card->copy_us + memory_us(card, bytes, bytes);
    case TASK_UPLOAD:
        return card->upload_us + bytes / card->upload_bytes;
    default:
        return card->read_back_us + bytes / card->read_back_bytes;
    }
}

#include "runner/model/remedies.h"

#include "base/memory.h"

#include <math.h>

#define WARP_THREADS 32

/* How much more each thread takes on, with vectors or a tile of its own. */
#define WIDENING 4

/* How often a tile in shared memory lets a loaded value be used. */
#define TILE_REUSE 16

static double amount(const struct grown_launch *launch, enum amount which)
{
    return launch->work.amounts[which];
}

static double threads_of(const struct grown_launch *launch)
{
    return launch->work.blocks * shape_threads(&launch->task->shape);
}

static double places(const struct card_model *card, const struct grown_launch *launch)
{
    return card->multiprocessors * launch->work.resident;
}

static void scale_path(struct grown_launch *launch, enum amount which, double factor)
{
    launch->work.amounts[which] *= factor;
    launch->work.longest[which - AMOUNT_PATH_ISSUE] *= factor;
}

/* A warp's own time shrinks with its instructions. */
static void remove_waste(struct grown_launch *launch, enum waste waste, double share)
{
    struct wasted wasted = estimate_waste(launch, waste);
    double *amounts = launch->work.amounts;
    double left = fmax(1 - share * wasted.amounts[AMOUNT_ISSUE] / amounts[AMOUNT_ISSUE], 0);

    for (int i = 0; i < AMOUNT_COUNT; i++)
        amounts[i] = fmax(amounts[i] - share * wasted.amounts[i], 0);
    scale_path(launch, AMOUNT_PATH_ISSUE, left);
    scale_path(launch, AMOUNT_PATH_STALLS, left);
}

static void keep_needed_reads(struct grown_launch *launch, double before)
{
    double *reads = &launch->work.amounts[AMOUNT_L2_READS];

    *reads = fmax(*reads, fmin(before, launch->distinct_bytes / SECTOR_BYTES));
}

static bool advise_coalescing(const struct card_model *card, const struct kernel_time *time,
                              struct text *text)
{
    (void)card;
    text_add(text,
             "Accesses to global memory on this line are not coalesced: the threads of a warp "
             "use addresses that lie far apart, so most of each 32-byte sector is wasted. Let "
             "neighbouring threads (threadIdx.x) use neighbouring addresses, or pass the data "
             "through a tile in shared memory.");
    return estimate_waste(&time->costliest, WASTE_SCATTER).weight > 0;
}

/* Threads that each walk along a row then share rows, and wait for fewer loads. */
static void coalesce(const struct card_model *card, struct grown_launch *launch)
{
    struct wasted wasted = estimate_waste(launch, WASTE_SCATTER);
    double reads = amount(launch, AMOUNT_L2_READS);

    (void)card;
    remove_waste(launch, WASTE_SCATTER, 1);
    keep_needed_reads(launch, reads);
    launch->work.memory_read -= launch->thrashed_bytes;
    if (wasted.amounts[AMOUNT_PARTIAL_WRITES] > 0)
        launch->work.amounts[AMOUNT_PARTIAL_WRITES] = 0;
}

static bool advise_banks(const struct card_model *card, const struct kernel_time *time,
                         struct text *text)
{
    struct wasted wasted = estimate_waste(&time->costliest, WASTE_CONFLICTS);

    (void)card;
    text_format(text,
                "Accesses to shared memory on this line have bank conflicts: threads of a warp use "
                "different words in one of the 32 banks, and take turns. Conflicts are %.0f%% of "
                "the kernel's passes through shared memory. Let neighbouring threads use "
                "neighbouring words, or pad the rows, as in tile[32][33].",
                100 * wasted.amounts[AMOUNT_SHARED_PASSES] /
                    amount(&time->costliest, AMOUNT_SHARED_PASSES));
    return wasted.weight > 0;
}

static void avoid_conflicts(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    remove_waste(launch, WASTE_CONFLICTS, 1);
}

static bool advise_convergence(const struct card_model *card, const struct kernel_time *time,
                               struct text *text)
{
    (void)card;
    text_add(text, "Warps diverge on this line: most of a warp's 32 threads wait while the others "
                   "run it. Give the work to neighbouring threads, as `if (threadIdx.x < count)` "
                   "does, so that whole warps take one branch.");
    if (estimate_waste(&time->costliest, WASTE_DIVISIONS).weight > 0)
        text_add(text, " That may also spare a % or / by a variable, which is slow.");
    return estimate_waste(&time->costliest, WASTE_IDLE_LANES).weight > 0;
}

/* A remainder in the part that diverges is taken to be what picks its threads. */
static void converge(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    if (estimate_waste(launch, WASTE_DIVISIONS).line + 1 >=
            estimate_waste(launch, WASTE_IDLE_LANES).line &&
        estimate_waste(launch, WASTE_DIVISIONS).line <=
            estimate_waste(launch, WASTE_IDLE_LANES).line)
        remove_waste(launch, WASTE_DIVISIONS, 1);
    remove_waste(launch, WASTE_IDLE_LANES, 1);
}

static bool advise_floats(const struct card_model *card, const struct kernel_time *time,
                          struct text *text)
{
    double share = estimate_waste(&time->costliest, WASTE_DOUBLES).amounts[AMOUNT_ISSUE] /
                   amount(&time->costliest, AMOUNT_ISSUE);

    (void)card;
    text_format(text,
                "This line computes in double precision, in %.1f%% of the kernel's instructions. "
                "Most GPUs do that 32 to 64 times more slowly than in float. Write constants as "
                "1.0f and not 1.0, call fmaxf, expf and sqrtf, and declare variables as float.",
                100 * share);
    return share >= 0.02 && share * amount(&time->costliest, AMOUNT_ISSUE) >= 256;
}

static void use_floats(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    remove_waste(launch, WASTE_DOUBLES, 1 - 1.0 / WIDENING);
}

static double loads_per_byte(const struct grown_launch *launch)
{
    return amount(launch, AMOUNT_GLOBAL_LOADS) / fmax(launch->distinct_bytes, 1);
}

static bool advise_tiles(const struct card_model *card, const struct kernel_time *time,
                         struct text *text)
{
    const struct grown_launch *launch = &time->costliest;

    (void)card;
    text_format(text,
                "The same data is loaded from global memory again and again: %.0f times for each "
                "element, most of all on this line. Let each block load a tile into shared memory "
                "once and work from there, or keep what a thread uses again in registers.",
                loads_per_byte(launch));
    return loads_per_byte(launch) >= TILE_REUSE &&
           amount(launch, AMOUNT_GLOBAL_LOADS) > amount(launch, AMOUNT_SHARED_LOADS);
}

/* Shared memory serves the same loads, in about half the passes. */
static void use_tiles(const struct card_model *card, struct grown_launch *launch)
{
    double reads = amount(launch, AMOUNT_L2_READS);
    double loads = estimate_waste(launch, WASTE_RELOADS).amounts[AMOUNT_ISSUE];

    (void)card;
    remove_waste(launch, WASTE_RELOADS, 1 - 1.0 / TILE_REUSE);
    launch->work.amounts[AMOUNT_L2_READS] = reads;
    launch->work.amounts[AMOUNT_ISSUE] += loads * 3 / 4;
    launch->work.amounts[AMOUNT_SHARED_PASSES] += loads * 3 / 4;
    scale_path(launch, AMOUNT_PATH_WAITS, 1.0 / WIDENING);
}

static bool advise_doing_once(const struct card_model *card, const struct kernel_time *time,
                              struct text *text)
{
    const struct grown_launch *launch = &time->costliest;

    (void)card;
    text_format(text,
                "Each of %s blocks loads all of the same data, most of all on this line. If they "
                "work out the same thing, do that once, in an earlier launch. Otherwise let each "
                "block make more outputs from what it loads.",
                count_label((uint64_t)launch->work.blocks).text);
    return launch->work.blocks >= TILE_REUSE && loads_per_byte(launch) >= launch->work.blocks / 2 &&
           amount(launch, AMOUNT_L2_READS) * SECTOR_BYTES >=
               launch->distinct_bytes * launch->work.blocks / 4;
}

static void do_once(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    for (int i = 0; i < AMOUNT_COUNT; i++)
        launch->work.amounts[i] /= WIDENING;
    for (int i = 0; i < PATH_AMOUNTS; i++)
        launch->work.longest[i] /= WIDENING;
}

static bool advise_one_pass(const struct card_model *card, const struct kernel_time *time,
                            struct text *text)
{
    const struct grown_launch *launch = &time->costliest;

    (void)card;
    text_format(
        text,
        "The kernel makes %.0f passes over its data in global memory, one of them on this "
        "line. Keep the data in registers or shared memory after the first, or merge passes, "
        "as a running maximum and sum do for a softmax.",
        loads_per_byte(launch));
    return loads_per_byte(launch) >= 1.75 && loads_per_byte(launch) < TILE_REUSE;
}

static void make_one_pass(const struct card_model *card, struct grown_launch *launch)
{
    double reads = amount(launch, AMOUNT_L2_READS);
    double kept = fmin(1 / loads_per_byte(launch), 1);
    double waits = amount(launch, AMOUNT_PATH_WAITS);

    (void)card;
    remove_waste(launch, WASTE_RELOADS, 1 - kept);
    keep_needed_reads(launch, reads);
    if (waits > 0)
        scale_path(launch, AMOUNT_PATH_WAITS,
                   fmin(kept * amount(launch, AMOUNT_PATH_ROUNDS) / waits, 1));
    launch->work.memory_read -= launch->reread_bytes;
}

static double multiplies_per_shared_word(const struct grown_launch *launch)
{
    return 4 * amount(launch, AMOUNT_MULTIPLIES) / amount(launch, AMOUNT_SHARED_LOADS);
}

static bool advise_register_tiles(const struct card_model *card, const struct kernel_time *time,
                                  struct text *text)
{
    const struct grown_launch *launch = &time->costliest;
    double each = multiplies_per_shared_word(launch);

    (void)card;
    text_format(text,
                "The same data is loaded from shared memory again and again: there are only %.1f "
                "multiplications for each value that is loaded. Let each thread compute a larger "
                "tile of outputs, such as 8 by 8, so that a value in a register serves many.",
                each);
    return each >= 0.25 && each < 3 && amount(launch, AMOUNT_TENSOR) == 0 &&
           amount(launch, AMOUNT_SHARED_LOADS) >= TILE_REUSE * launch->distinct_bytes &&
           amount(launch, AMOUNT_SHARED_LOADS) >= amount(launch, AMOUNT_GLOBAL_LOADS);
}

static void use_register_tiles(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    remove_waste(launch, WASTE_SHARED, 1 - 1.0 / WIDENING);
    remove_waste(launch, WASTE_RELOADS, 0.5);
    scale_path(launch, AMOUNT_PATH_WAITS, 0.5);
}

static bool advise_fewer_atomics(const struct card_model *card, const struct kernel_time *time,
                                 struct text *text)
{
    const struct grown_launch *launch = &time->costliest;
    double each_block = amount(launch, AMOUNT_ATOMIC_SECTORS) / launch->work.blocks;

    (void)card;
    text_format(text,
                "The atomics on this line queue up: %s of them go to one 128-byte line of global "
                "memory, where they are served one after another. ",
                count_label((uint64_t)amount(launch, AMOUNT_ATOMIC_TURNS)).text);
    if (launch->kernel->has_shared_atomics || each_block <= 1)
        text_add(text, "Every block adds its own result, so launch fewer blocks, and let each "
                       "thread loop over many elements.");
    else
        text_add(text, "Combine each block's values first, with shuffles or in shared memory, and "
                       "let the block add its result once.");
    return amount(launch, AMOUNT_ATOMIC_TURNS) > 0;
}

static void use_fewer_atomics(const struct card_model *card, struct grown_launch *launch)
{
    double each_block = amount(launch, AMOUNT_ATOMIC_SECTORS) / launch->work.blocks;
    bool is_combined = launch->kernel->has_shared_atomics || each_block <= 1;

    remove_waste(launch, WASTE_ATOMICS,
                 1 - fmin(places(card, launch) / launch->work.blocks,
                          is_combined ? 1 : 1 / fmin(each_block, 256)));
}

static bool has_small_blocks(const struct grown_launch *launch)
{
    return shape_threads(&launch->task->shape) <= WARP_THREADS / 2;
}

/* How many times the threads that the card has room for, and the data has work for. */
static double room_to_spread(const struct card_model *card, const struct grown_launch *launch)
{
    double bytes = launch->distinct_bytes + launch->work.memory_written;
    double wanted = fmin((double)card->multiprocessors * card->limits.threads / 2, bytes / 64);

    return wanted / threads_of(launch);
}

static bool advise_more_threads(const struct card_model *card, const struct kernel_time *time,
                                struct text *text)
{
    const struct grown_launch *launch = &time->costliest;
    uint32_t threads = shape_threads(&launch->task->shape);
    bool is_starved =
        room_to_spread(card, launch) >= 2 && launch->work.blocks < places(card, launch);

    text_format(text, "Kernel %s is launched with %s block%s of %u thread%s", launch->kernel->name,
                count_label((uint64_t)launch->work.blocks).text,
                launch->work.blocks == 1 ? "" : "s", threads, threads == 1 ? "" : "s");
    if (is_starved)
        text_format(text,
                    ". The card has %u multiprocessors, each of which wants a thousand threads or "
                    "more, and a block runs on only one. Launch more threads and blocks, and give "
                    "each a smaller part of the data.",
                    card->multiprocessors);
    else
        text_format(text,
                    ". Threads run in warps of 32, so %u lanes of every warp do nothing. Use "
                    "blocks of 128 to 512 threads.",
                    WARP_THREADS - threads);
    return is_starved || has_small_blocks(launch);
}

static void use_more_threads(const struct card_model *card, struct grown_launch *launch)
{
    struct launch_work *work = &launch->work;
    double packing = fmax(WARP_THREADS / (double)shape_threads(&launch->task->shape), 1);
    double blocks = fmax(work->blocks * fmax(room_to_spread(card, launch), 1) / packing, 1);

    for (int i = 0; i < AMOUNT_L2_READS; i++)
        work->amounts[i] /= packing;
    for (int i = 0; i < PATH_AMOUNTS; i++)
        work->longest[i] *= fmin(work->blocks / blocks / packing, 1);
    work->starts = work->blocks = blocks;
}

static bool advise_occupancy(const struct card_model *card, const struct kernel_time *time,
                             struct text *text)
{
    const struct grown_launch *launch = &time->costliest;
    struct launch_row row;

    occupancy_describe(&card->limits, card->multiprocessors, &launch->kernel->info,
                       &launch->task->shape, &row);
    text_format(text,
                "Kernel %s fills only %.0f%% of a multiprocessor's places for warps, so there are "
                "too few to work while others wait. ",
                launch->kernel->name, 100 * row.occupancy);
    if (row.occupancy_limit == OCCUPANCY_BY_REGISTERS)
        text_format(text,
                    "Each thread has %u registers: keep fewer values at once, or cap them with "
                    "__launch_bounds__.",
                    row.registers);
    else if (row.occupancy_limit == OCCUPANCY_BY_SHARED_MEMORY)
        text_format(text, "Each block has %s of shared memory: use less, or more threads with it.",
                    bytes_label(row.shared_bytes).text);
    else
        text_format(text, "It holds at most %u blocks: use blocks of 128 to 512 threads.",
                    card->limits.blocks);

    if (row.occupancy_limit == OCCUPANCY_BY_BLOCKS)
        return row.occupancy <= 0.5 && !has_small_blocks(launch);

    /* A kernel that keeps the schedulers busy has no need of more warps. */
    return row.occupancy < 0.25 && time->costliest_time.bound != BOUND_COMPUTE &&
           row.occupancy_limit != OCCUPANCY_BY_GRID;
}

static void raise_occupancy(const struct card_model *card, struct grown_launch *launch)
{
    double most = card->limits.threads / WARP_THREADS / launch->work.warps;

    launch->work.resident = fmin(WIDENING * launch->work.resident, most);
    if (launch->work.resident > card->limits.blocks)
        launch->work.starts /= WIDENING;
}

/* Many short blocks, whose threads each load a few words. */
static bool has_light_threads(const struct card_model *card, const struct grown_launch *launch)
{
    return launch->work.blocks >= WIDENING * places(card, launch) &&
           amount(launch, AMOUNT_SHARED_LOADS) < 16 * TILE_REUSE * threads_of(launch) &&
           amount(launch, AMOUNT_GLOBAL_LOADS) < 16 * threads_of(launch);
}

static bool advise_more_work(const struct card_model *card, const struct kernel_time *time,
                             struct text *text)
{
    const struct grown_launch *launch = &time->costliest;

    text_format(text,
                "Each thread of %s loads only %.0f bytes, so the time goes on starting %s blocks "
                "and on what each does once, such as its barriers. Let each thread take several "
                "elements, in a loop or unrolled, and launch fewer threads.",
                launch->kernel->name, amount(launch, AMOUNT_GLOBAL_LOADS) / threads_of(launch),
                count_label((uint64_t)launch->work.blocks).text);
    return has_light_threads(card, launch) && amount(launch, AMOUNT_BARRIERS) > 0;
}

static void give_more_work(const struct card_model *card, struct grown_launch *launch)
{
    struct launch_work *work = &launch->work;
    double loading = estimate_waste(launch, WASTE_RELOADS).amounts[AMOUNT_ISSUE];

    (void)card;
    for (int i = 0; i < AMOUNT_GLOBAL_PASSES; i++)
        work->amounts[i] /= WIDENING;
    work->amounts[AMOUNT_ISSUE] += 2 * loading;
    work->amounts[AMOUNT_SHARED_PASSES] /= WIDENING;
    work->amounts[AMOUNT_ATOMIC_TURNS] /= WIDENING;
    work->blocks = ceil(work->blocks / WIDENING);
    work->starts /= WIDENING;
}

static bool advise_vectors(const struct card_model *card, const struct kernel_time *time,
                           struct text *text)
{
    const struct grown_launch *launch = &time->costliest;
    struct wasted narrow = estimate_waste(launch, WASTE_NARROW);

    text_add(text, "Each thread moves four bytes or less at a time on this line, so it takes many "
                   "instructions, and few bytes are on their way at once. Where the address is a "
                   "multiple of 16, load and store float4 or int4, and do the ragged end apart.");
    return 2 * narrow.amounts[AMOUNT_GLOBAL_LOADS] > amount(launch, AMOUNT_GLOBAL_LOADS) &&
           !(has_light_threads(card, launch) && amount(launch, AMOUNT_BARRIERS) > 0) &&
           time->costliest_time.bound != BOUND_ATOMICS && room_to_spread(card, launch) < WIDENING &&
           shape_threads(&launch->task->shape) > 2 * WARP_THREADS &&
           estimate_waste(launch, WASTE_SCATTER).weight == 0;
}

static void use_vectors(const struct card_model *card, struct grown_launch *launch)
{
    struct launch_work *work = &launch->work;
    double accesses = estimate_waste(launch, WASTE_NARROW).amounts[AMOUNT_ISSUE];

    /* Each access also has an address and a bound to work out. */
    double left =
        fmax(1 - (WIDENING - 1) * accesses / amount(launch, AMOUNT_ISSUE), 1.0 / WIDENING);

    if (has_light_threads(card, launch)) {
        give_more_work(card, launch);
        return;
    }
    work->amounts[AMOUNT_ISSUE] *= left;
    work->amounts[AMOUNT_INTEGER] *= left;
    scale_path(launch, AMOUNT_PATH_ISSUE, left);
    scale_path(launch, AMOUNT_PATH_STALLS, left);
    scale_path(launch, AMOUNT_PATH_WAITS, 1.0 / WIDENING);
}

static double barriers_per_warp(const struct grown_launch *launch)
{
    return amount(launch, AMOUNT_BARRIERS) / launch->work.blocks / launch->work.warps;
}

static bool advise_shuffles(const struct card_model *card, const struct kernel_time *time,
                            struct text *text)
{
    const struct grown_launch *launch = &time->costliest;

    (void)card;
    text_format(text,
                "Each block waits at %.0f barriers, with little work between them. Steps that stay "
                "within a warp need none: do those with __shfl_down_sync, and pass only each "
                "warp's result through shared memory.",
                barriers_per_warp(launch));
    return barriers_per_warp(launch) >= 6 &&
           amount(launch, AMOUNT_SHARED_LOADS) <
               16 * amount(launch, AMOUNT_BARRIERS) * WARP_THREADS / 4;
}

/* Five of a tree's steps lie within a warp. Each barrier comes with a test and a branch or two. */
static void use_shuffles(const struct card_model *card, struct grown_launch *launch)
{
    double share = 5 / log2(fmax(launch->work.warps, 2) * WARP_THREADS);
    double saved = share * fmin(6 * amount(launch, AMOUNT_BARRIERS), amount(launch, AMOUNT_ISSUE));
    double stalls = share * barriers_per_warp(launch) * launch->work.blocks *
                    (card->timings[CLASS_BARRIER].latency + card->timings[CLASS_SHARED].latency);

    launch->work.amounts[AMOUNT_INTEGER] *= 1 - saved / amount(launch, AMOUNT_ISSUE);
    launch->work.amounts[AMOUNT_ISSUE] -= saved;
    scale_path(launch, AMOUNT_PATH_STALLS,
               fmax(1 - stalls / amount(launch, AMOUNT_PATH_STALLS), 0));
}

static bool advise_fewer_launches(const struct card_model *card, const struct kernel_time *time,
                                  struct text *text)
{
    text_format(text,
                "Kernel %s is launched %s times, and each launch costs %.1f µs before it does any "
                "work. Let one launch do several steps, with __syncthreads between those that stay "
                "within a block.",
                time->costliest.kernel->name, count_label((uint64_t)time->launches).text,
                card->launch_us);
    return time->launches >= 2 * WIDENING;
}

static void merge_launches(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    launch->work.launches /= WIDENING;
}

const struct remedy remedies[] = {
    {NOTE_FEW_THREADS, WASTE_COUNT, advise_more_threads, use_more_threads},
    {NOTE_UNCOALESCED, WASTE_SCATTER, advise_coalescing, coalesce},
    {NOTE_BANK_CONFLICT, WASTE_CONFLICTS, advise_banks, avoid_conflicts},
    {NOTE_DIVERGENCE, WASTE_IDLE_LANES, advise_convergence, converge},
    {NOTE_DOUBLE_PRECISION, WASTE_DOUBLES, advise_floats, use_floats},
    {NOTE_REUSE, WASTE_RELOADS, advise_tiles, use_tiles},
    {NOTE_REUSE, WASTE_RELOADS, advise_doing_once, do_once},
    {NOTE_REUSE, WASTE_RELOADS, advise_one_pass, make_one_pass},
    {NOTE_REUSE, WASTE_SHARED, advise_register_tiles, use_register_tiles},
    {NOTE_ATOMIC_CONTENTION, WASTE_ATOMICS, advise_fewer_atomics, use_fewer_atomics},
    {NOTE_OCCUPANCY, WASTE_COUNT, advise_occupancy, raise_occupancy},
    {NOTE_THREAD_WORK, WASTE_RELOADS, advise_more_work, give_more_work},
    {NOTE_VECTOR_ACCESS, WASTE_NARROW, advise_vectors, use_vectors},
    {NOTE_BARRIERS, WASTE_BARRIERS, advise_shuffles, use_shuffles},
    {NOTE_LAUNCHES, WASTE_COUNT, advise_fewer_launches, merge_launches},
};

const size_t remedy_count = COUNT_OF(remedies);

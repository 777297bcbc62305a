/* Remedies for how work is shared among launches, blocks and threads, and what each computes. */
#include "runner/model/remedies.h"

/* A remainder on the line that diverges, or just before it, is taken to be what picks its threads.
 */
static bool picks_threads_by_remainder(const struct grown_launch *launch)
{
    uint32_t dividing = estimate_waste(launch, WASTE_DIVISIONS).line;
    uint32_t diverging = estimate_waste(launch, WASTE_IDLE_LANES).line;

    return dividing > 0 && (dividing == diverging || dividing + 1 == diverging);
}

static bool advise_convergence(const struct card_model *card, const struct kernel_time *time,
                               struct text *text)
{
    (void)card;
    text_add(text, "Warps diverge on this line: most of a warp's 32 threads wait while the others "
                   "run it. Give the work to neighbouring threads, as `if (threadIdx.x < count)` "
                   "does, so that whole warps take one branch.");
    if (picks_threads_by_remainder(&time->costliest))
        text_add(text, " That also spares the % or / by a variable, which is slow.");
    return estimate_waste(&time->costliest, WASTE_IDLE_LANES).weight > 0;
}

static void converge(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    if (picks_threads_by_remainder(launch))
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

static bool advise_sharing_out(const struct card_model *card, const struct kernel_time *time,
                               struct text *text)
{
    const struct launch_work *work = &time->costliest.work;

    text_format(text,
                "One block of %s runs far longer than the others, and the card waits for it. Share "
                "out what a single thread or block does alone, such as a last loop over all the "
                "partial results.",
                time->costliest.kernel->name);
    return work->longest[0] * fmin(work->blocks, places(card, &time->costliest)) >
           WIDENING * work->amounts[AMOUNT_PATH_ISSUE];
}

static void share_out(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    for (int i = 0; i < PATH_AMOUNTS; i++)
        launch->work.longest[i] /= WARP_THREADS;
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
    double most = card->limits.threads / (WARP_THREADS * launch->work.warps);

    launch->work.resident = fmin(WIDENING * launch->work.resident, most);
    if (launch->work.resident > card->limits.blocks)
        launch->work.starts /= WIDENING;
}

/* Many short blocks, whose threads each load a few words. */
static bool has_light_threads(const struct card_model *card, const struct grown_launch *launch)
{
    return launch->work.blocks >= WIDENING * places(card, launch) &&
           amount(launch, AMOUNT_GLOBAL_LOADS) >= threads_of(launch) &&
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

static bool advise_smaller_grid(const struct card_model *card, const struct kernel_time *time,
                                struct text *text)
{
    const struct grown_launch *launch = &time->costliest;

    (void)card;
    text_format(
        text,
        "The last %.0f%% of the %s blocks of %s find nothing to do, but the card must still "
        "start them. Size the grid by the elements that each thread takes.",
        100 * launch->work.idle_share, count_label((uint64_t)launch->work.starts).text,
        launch->kernel->name);
    return launch->work.idle_share > 0;
}

static void drop_idle_blocks(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    launch->work = launch_work_of_busy_blocks(&launch->work);
}

const struct remedy thread_remedies[] = {
    {NOTE_FEW_THREADS, WASTE_COUNT, advise_more_threads, use_more_threads},
    {NOTE_FEW_THREADS, WASTE_COUNT, advise_sharing_out, share_out},
    {NOTE_DIVERGENCE, WASTE_IDLE_LANES, advise_convergence, converge, EFFORT_FLAW},
    {NOTE_DOUBLE_PRECISION, WASTE_DOUBLES, advise_floats, use_floats},
    {NOTE_OCCUPANCY, WASTE_COUNT, advise_occupancy, raise_occupancy},
    {NOTE_THREAD_WORK, WASTE_RELOADS, advise_more_work, give_more_work},
    {NOTE_VECTOR_ACCESS, WASTE_NARROW, advise_vectors, use_vectors},
    {NOTE_BARRIERS, WASTE_BARRIERS, advise_shuffles, use_shuffles},
    {NOTE_LAUNCHES, WASTE_COUNT, advise_fewer_launches, merge_launches},
    {NOTE_IDLE_BLOCKS, WASTE_COUNT, advise_smaller_grid, drop_idle_blocks},
    {0},
};

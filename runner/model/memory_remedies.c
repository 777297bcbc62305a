/* Remedies for how a kernel uses memory. */
#include "runner/model/remedies.h"

/* For each word that is loaded from shared memory. */
#define ENOUGH_MULTIPLIES 3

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
    /* The slowest warp has more than its share of them. */
    double waited = CONFLICT_CYCLES *
                    estimate_waste(launch, WASTE_CONFLICTS).amounts[AMOUNT_SHARED_PASSES] /
                    sqrt(launch->work.warps);

    (void)card;
    remove_waste(launch, WASTE_CONFLICTS, 1);
    scale_path(launch, AMOUNT_PATH_STALLS,
               fmax(1 - waited / amount(launch, AMOUNT_PATH_STALLS), 0.5));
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

/* A thread that keeps its data loads it all at once, and so waits less often. */
static void make_one_pass(const struct card_model *card, struct grown_launch *launch)
{
    double reads = amount(launch, AMOUNT_L2_READS);
    double kept = fmin(1 / loads_per_byte(launch), 1);

    /* Each load that goes takes an address, a bound and a branch with it. */
    double overhead = 3 * (1 - kept) * estimate_waste(launch, WASTE_RELOADS).amounts[AMOUNT_ISSUE];

    (void)card;
    remove_waste(launch, WASTE_RELOADS, 1 - kept);
    launch->work.amounts[AMOUNT_ISSUE] -= fmin(overhead, amount(launch, AMOUNT_ISSUE) / 2);
    keep_needed_reads(launch, reads);
    scale_path(launch, AMOUNT_PATH_WAITS, 1.0 / WIDENING);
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
    return each >= 0.25 && each < ENOUGH_MULTIPLIES && amount(launch, AMOUNT_TENSOR) == 0 &&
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

static bool advise_shared_vectors(const struct card_model *card, const struct kernel_time *time,
                                  struct text *text)
{
    const struct grown_launch *launch = &time->costliest;
    struct wasted narrow = estimate_waste(launch, WASTE_NARROW_SHARED);

    (void)card;
    text_add(text,
             "This line loads from shared memory one word at a time. Lay the tile out so that "
             "the values which a thread needs lie together, transposed if need be, and load "
             "them as float4.");
    return multiplies_per_shared_word(launch) >= ENOUGH_MULTIPLIES &&
           WIDENING * narrow.amounts[AMOUNT_SHARED_LOADS] >= amount(launch, AMOUNT_SHARED_LOADS) &&
           narrow.weight > 0;
}

static void use_shared_vectors(const struct card_model *card, struct grown_launch *launch)
{
    remove_waste(launch, WASTE_NARROW_SHARED, 1 - card->wide_shared_cycles / WIDENING);
}

static bool advise_fewer_atomics(const struct card_model *card, const struct kernel_time *time,
                                 struct text *text)
{
    const struct grown_launch *launch = &time->costliest;
    double each_block = amount(launch, AMOUNT_ATOMIC_SECTORS) / launch->work.blocks;

    (void)card;
    text_add(text, "The atomics on this line queue up: they go to a few addresses in global "
                   "memory, where they are served one after another. ");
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

static bool advise_later_stores(const struct card_model *card, const struct kernel_time *time,
                                struct text *text)
{
    (void)card;
    text_add(text, "This line stores to an address whose earlier load may still be on its way, as "
                   "in a swap. The L1 cache then serves no warp until that load is back. Pass the "
                   "values through shared memory, or move float4s so that it happens less often.");
    return estimate_waste(&time->costliest, WASTE_EARLY_STORES).weight > 0;
}

static void store_later(const struct card_model *card, struct grown_launch *launch)
{
    (void)card;
    remove_waste(launch, WASTE_EARLY_STORES, 1);
}

static bool advise_no_spills(const struct card_model *card, const struct kernel_time *time,
                             struct text *text)
{
    const struct kernel_work *kernel = time->costliest.kernel;

    (void)card;
    text_format(text,
                "Each thread of %s needs more registers than it may have, so %u bytes of its "
                "values are kept in slow local memory. Keep fewer values at once, unroll less, or "
                "relax __launch_bounds__.",
                kernel->name, 4 * kernel->spilled_words);
    return kernel->spilled_words > 0;
}

/* The registers that it then needs leave room for fewer blocks. */
static void keep_in_registers(const struct card_model *card, struct grown_launch *launch)
{
    double registers = launch->kernel->info.registers;

    (void)card;
    estimate_add_spills(launch, -launch->spill_stores);
    launch->work.resident =
        ceil(launch->work.resident * registers / (registers + launch->kernel->spilled_words));
}

const struct remedy memory_remedies[] = {
    {NOTE_UNCOALESCED, WASTE_SCATTER, advise_coalescing, coalesce, EFFORT_FLAW},
    {NOTE_BANK_CONFLICT, WASTE_CONFLICTS, advise_banks, avoid_conflicts, EFFORT_FLAW},
    {NOTE_REUSE, WASTE_RELOADS, advise_tiles, use_tiles},
    {NOTE_REUSE, WASTE_RELOADS, advise_doing_once, do_once},
    {NOTE_REUSE, WASTE_RELOADS, advise_one_pass, make_one_pass, EFFORT_REPEATED_PASS},
    {NOTE_REUSE, WASTE_SHARED, advise_register_tiles, use_register_tiles},
    {NOTE_VECTOR_ACCESS, WASTE_NARROW_SHARED, advise_shared_vectors, use_shared_vectors},
    {NOTE_ATOMIC_CONTENTION, WASTE_ATOMICS, advise_fewer_atomics, use_fewer_atomics},
    {NOTE_EARLY_STORE, WASTE_EARLY_STORES, advise_later_stores, store_later},
    {NOTE_REGISTER_SPILL, WASTE_COUNT, advise_no_spills, keep_in_registers, EFFORT_FLAW},
    {0},
};

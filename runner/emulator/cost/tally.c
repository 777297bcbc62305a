#include "runner/emulator/cost/tally.h"

#include "base/memory.h"
#include "runner/emulator/cost/timing.h"

#include <math.h>

/* An access is far from coalesced if it touches this many times the sectors that it needs, and
 * this many in all. A row of a 2D block, or a field of a small struct, stays below that. */
#define SCATTERED_RATIO 4
#define SCATTERED_SECTORS 8

/* One instruction that has run. */
struct executed {
    const struct instruction *instruction;
    const struct site *site;
    double runs;
    double lanes; /* that ran it, on average */
    double amounts[AMOUNT_COUNT];
};

uint32_t buffer_table_find(struct buffer_table *table, const struct region_table *memory,
                           const struct region *region)
{
    struct buffer_record record = {(double)region->size, -1};

    for (uint32_t i = 0; i < table->count; i++) {
        if (table->addresses[i] == region->address)
            return i;
    }
    if (table->count == BUFFER_LIMIT) {
        table->records[BUFFER_LIMIT - 1].bytes =
            fmax(table->records[BUFFER_LIMIT - 1].bytes, record.bytes);
        return BUFFER_LIMIT - 1;
    }

    /* The arguments lie before all else, in their order. */
    if (region->kind <= REGION_OUTPUT && region - memory->regions < SIZE_LIMIT)
        record.argument = (int)(region - memory->regions);

    table->addresses[table->count] = region->address;
    table->records[table->count] = record;
    return table->count++;
}

/* ptxas reads neighbouring words at once, if they always lie within one aligned vector. */
static bool is_merged(const struct executed *executed)
{
    return __builtin_popcount(executed->site->phases) == 1;
}

static void count_shared(struct executed *executed)
{
    const struct instruction *instruction = executed->instruction;
    double bytes = instruction_access_bytes(instruction);
    double passes = (double)executed->site->shared_passes;
    double words = !is_merged(executed) ? 1 : instruction->merged_words < 4 ? 2 : 4;

    if (instruction->family == FAMILY_COLLECTIVE && instruction->operation != OP_WARP_SYNC) {
        passes = executed->runs * modelled_card.timings[CLASS_SHUFFLE].interval / CARD_SCHEDULERS;
    } else if (instruction->family == FAMILY_ATOMIC && type_is_real(instruction->type)) {
        passes *= instruction->is_on_one_word
                      ? modelled_card.contended_real_cycles
                      : modelled_card.timings[CLASS_SHARED_REAL_ATOMIC].interval / CARD_SCHEDULERS;
    } else if (instruction->family == FAMILY_ATOMIC) {
        passes *= modelled_card.shared_atomic_cycles;
    } else if (is_merged(executed)) {
        passes = (double)executed->site->merged_passes / words;
        executed->amounts[AMOUNT_ISSUE] /= words;
    }

    if (passes > 0 && instruction->operation == OP_LOAD)
        passes =
            fmax(passes, executed->runs * modelled_card.wide_shared_cycles * bytes / VECTOR_BYTES);
    executed->amounts[AMOUNT_SHARED_PASSES] = passes;
    if (passes > 0 && !instruction_stores(instruction))
        executed->amounts[AMOUNT_SHARED_LOADS] = executed->runs * executed->lanes * bytes;
}

static void count_global(struct executed *executed)
{
    const struct instruction *instruction = executed->instruction;
    const struct site *site = executed->site;
    double *amounts = executed->amounts;

    amounts[AMOUNT_GLOBAL_PASSES] = (double)site->passes;
    if (instruction->family == FAMILY_ATOMIC) {
        amounts[AMOUNT_ATOMIC_SECTORS] = (double)site->l2_sectors;
    } else if (instruction_stores(instruction)) {
        double sectors =
            (double)(site->sectors_requested ? site->sectors_requested : site->l2_sectors);

        if (instruction->is_early_store)
            amounts[AMOUNT_GLOBAL_PASSES] += executed->runs * modelled_card.early_store_cycles;
        amounts[AMOUNT_L2_WRITES] = sectors;
        amounts[AMOUNT_L2_WRITE_REQUESTS] = (double)site->l2_requests;
        if (2 * (double)site->bytes <= SECTOR_BYTES * sectors)
            amounts[AMOUNT_PARTIAL_WRITES] = sectors;
    } else if (site->region) {
        amounts[AMOUNT_L2_READS] = (double)site->l2_sectors;
        if ((double)site->sectors_requested >= SCATTERED_SECTORS * executed->runs &&
            site->sectors_requested >= 2 * site->sectors_needed)
            amounts[AMOUNT_SCATTERED_HITS] = (double)(site->sectors_requested - site->l2_sectors);
        amounts[AMOUNT_L2_READ_REQUESTS] = (double)site->l2_requests;
        amounts[AMOUNT_GLOBAL_LOADS] =
            executed->runs * executed->lanes * instruction_access_bytes(instruction);
    }
}

static void count_amounts(struct executed *executed)
{
    const struct instruction *instruction = executed->instruction;
    struct instruction_timing timing = timing_of(instruction);

    executed->amounts[timing.unit] = executed->runs * timing.unit_cycles;
    executed->amounts[AMOUNT_ISSUE] = executed->runs * timing.issue;
    executed->amounts[AMOUNT_MULTIPLIES] =
        executed->runs * instruction_multiplies(instruction) * executed->lanes / WARP_SIZE;
    if (instruction->space == SPACE_CONST && instruction->operation == OP_LOAD && timing.issue > 0)
        executed->amounts[AMOUNT_CONSTANT_LOADS] =
            executed->runs * type_bytes(instruction->type) * instruction->destination_count;
    if (instruction->family == FAMILY_BARRIER)
        executed->amounts[AMOUNT_BARRIERS] = executed->runs;
    if (instruction->family >= FAMILY_COLLECTIVE && instruction->family <= FAMILY_ATOMIC) {
        count_shared(executed);
        count_global(executed);
    }
}

/* Counts a share of the instruction's amounts as waste. `weight` ranks the lines. */
static void waste(struct wasted *wasted, const struct executed *executed, double share,
                  double weight)
{
    for (int i = 0; i < AMOUNT_COUNT; i++)
        wasted->amounts[i] += share * executed->amounts[i];

    if (executed->instruction->line != 0 && weight > wasted->weight) {
        wasted->weight = weight;
        wasted->line = executed->instruction->line;
    }
}

static void waste_only(struct wasted *wasted, const struct executed *executed, enum amount amount,
                       double share)
{
    struct executed part = {executed->instruction};

    part.amounts[amount] = executed->amounts[amount];
    waste(wasted, &part, share, share * part.amounts[amount]);
}

static void find_global_waste(struct wasted *wastes, const struct executed *executed)
{
    const struct instruction *instruction = executed->instruction;
    double requested = (double)executed->site->sectors_requested;
    double needed = (double)executed->site->sectors_needed;
    double bytes = instruction_access_bytes(instruction);

    /* Where an atomic goes is mostly up to the data. */
    if (instruction->family == FAMILY_ATOMIC) {
        waste(&wastes[WASTE_ATOMICS], executed, 1, executed->amounts[AMOUNT_ATOMIC_SECTORS]);
        return;
    }

    if (requested >= SCATTERED_RATIO * needed && requested >= SCATTERED_SECTORS * executed->runs) {
        struct executed scattered = *executed;

        scattered.amounts[AMOUNT_ISSUE] = scattered.amounts[AMOUNT_GLOBAL_LOADS] = 0;
        waste(&wastes[WASTE_SCATTER], &scattered, 1 - needed / requested, requested - needed);
    } else if (bytes <= 4 && requested > executed->runs * bytes / 2) {
        waste(&wastes[WASTE_NARROW], executed, 1, executed->runs);
    }
    if (instruction->is_early_store)
        waste_only(&wastes[WASTE_EARLY_STORES], executed, AMOUNT_GLOBAL_PASSES,
                   1 - (double)executed->site->passes / executed->amounts[AMOUNT_GLOBAL_PASSES]);
    if (!instruction_stores(instruction))
        waste(&wastes[WASTE_RELOADS], executed, 1, executed->amounts[AMOUNT_GLOBAL_LOADS]);
}

static bool is_integer_division(const struct instruction *instruction)
{
    return instruction->family == FAMILY_INTEGER &&
           (instruction->operation == OP_DIVIDE || instruction->operation == OP_REMAINDER);
}

/* sinf and its kin reduce a huge argument to a 64-bit integer, and scale that as a double. */
static bool computes_doubles(const struct function *function, uint32_t index)
{
    const struct instruction *instruction = &function->instructions[index];

    if (instruction->family < FAMILY_REAL ||
        (instruction->type != TYPE_F64 && instruction->source_type != TYPE_F64))
        return false;

    for (uint32_t back = 0; back <= 2 && back <= index; back++) {
        const struct instruction *earlier = instruction - back;

        if (earlier->operation == OP_CONVERT && earlier->type == TYPE_F64 &&
            earlier->source_type == TYPE_S64)
            return false;
    }
    return true;
}

static void find_waste(struct wasted *wastes, const struct executed *executed,
                       const struct launch *launch)
{
    const struct instruction *instruction = executed->instruction;
    const struct site *site = executed->site;
    double issue = executed->amounts[AMOUNT_ISSUE];
    double most_lanes = fmin(launch->thread_count, WARP_SIZE);

    if (site->region)
        find_global_waste(wastes, executed);
    if ((double)site->bank_conflicts >= executed->runs / 2 && !is_merged(executed))
        waste_only(&wastes[WASTE_CONFLICTS], executed, AMOUNT_SHARED_PASSES,
                   (double)site->bank_conflicts / (double)site->shared_passes);
    if (executed->amounts[AMOUNT_SHARED_LOADS] > 0)
        waste(&wastes[WASTE_SHARED], executed, 1, executed->amounts[AMOUNT_SHARED_PASSES]);
    if (executed->amounts[AMOUNT_SHARED_LOADS] > 0 && instruction_access_bytes(instruction) <= 4 &&
        !is_merged(executed))
        waste(&wastes[WASTE_NARROW_SHARED], executed, 1, executed->amounts[AMOUNT_SHARED_PASSES]);
    if (instruction->family == FAMILY_BARRIER)
        waste(&wastes[WASTE_BARRIERS], executed, 1, issue);
    if (is_integer_division(instruction))
        waste(&wastes[WASTE_DIVISIONS], executed, 1, issue);

    /* Fewer warps could do the same, unless each runs it but once. */
    if (executed->lanes <= most_lanes / 2 &&
        executed->runs > (double)launch->block_count * launch->warp_count) {
        double idle = 1 - executed->lanes / most_lanes;

        waste(&wastes[WASTE_IDLE_LANES], executed, idle, idle * issue);
    }
}

static void add_to_part(struct part_work *part, const struct executed *executed,
                        const struct launch *launch, struct buffer_table *buffers)
{
    const struct site *site = executed->site;

    for (int i = 0; i < AMOUNT_COUNT; i++)
        part->amounts[i] += executed->amounts[i];
    if (site->region == 0)
        return;

    const struct region *region = &launch->memory->regions[site->region - 1];
    struct buffer_use *use = &part->buffers[buffer_table_find(buffers, launch->memory, region)];
    struct moved *moved = instruction_stores(executed->instruction) ? &use->written : &use->read;

    moved->bytes += (double)site->bytes;
    moved->span += fmax((double)site->bytes, SECTOR_BYTES * (double)site->sectors_requested);
}

/* An instruction that a short branch skips still takes its turn on a card. */
static void add_guarded_off(struct part_work *part, const struct instruction *instruction,
                            double runs)
{
    struct instruction_timing timing = timing_of(instruction);

    if (instruction->family == FAMILY_CONTROL || timing.issue > 1)
        return;
    part->amounts[timing.unit] += runs * timing.unit_cycles;
    part->amounts[AMOUNT_ISSUE] += runs * timing.issue;
}

static void tally_function(const struct block *block, const struct function *function,
                           struct buffer_table *buffers, struct kernel_work *kernel)
{
    const struct launch *launch = block->launch;
    double live = (double)launch->thread_count / launch->warp_count;
    uint64_t runs = 0;
    uint64_t idle = 0;
    uint64_t guard_runs = 0;
    uint32_t guarded_end = 0;

    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const struct instruction *instruction = &function->instructions[i];
        const struct site *site = &block->sites[instruction->site];
        struct part_work *part = &kernel->parts[instruction->part];

        runs += site->run_change;
        idle += site->idle_change;
        if (i < guarded_end && guard_runs > runs)
            add_guarded_off(part, instruction, (double)(guard_runs - runs));
        if (instruction->operation == OP_BRANCH && !instruction->ends_stretch &&
            instruction->guard.type && i >= guarded_end) {
            guarded_end = instruction->target;
            guard_runs = runs;
        }
        if (runs == 0)
            continue;

        struct executed executed = {instruction, site, (double)runs,
                                    fmax(live - (double)idle / (double)runs, 1)};
        count_amounts(&executed);
        add_to_part(part, &executed, launch, buffers);
        find_waste(part->wastes, &executed, launch);
        if (computes_doubles(function, i))
            waste(&part->wastes[WASTE_DOUBLES], &executed, 1, executed.amounts[AMOUNT_ISSUE]);

        kernel->has_shared_atomics |= instruction->family == FAMILY_ATOMIC && site->shared_passes;
        if (instruction->line != 0 && executed.runs > kernel->busiest_runs) {
            kernel->busiest_runs = executed.runs;
            kernel->busiest_line = instruction->line;
        }
    }
}

static void add_path(double *path, const struct part_time *time)
{
    path[0] += (double)time->issue;
    path[AMOUNT_PATH_STALLS - AMOUNT_PATH_ISSUE] +=
        fmax((double)time->cycles - (double)time->issue, 0);
    path[AMOUNT_PATH_WAITS - AMOUNT_PATH_ISSUE] += (double)time->waits;
    path[AMOUNT_PATH_ROUNDS - AMOUNT_PATH_ISSUE] += (double)time->rounds;
}

/* Places that only share a bucket do not wait for each other. */
static double busiest_turns(const uint64_t *buckets, uint64_t *all)
{
    uint64_t most = 0;

    *all = 0;
    for (size_t i = 0; i < 1 << ATOMIC_BUCKET_BITS; i++) {
        most = buckets[i] > most ? buckets[i] : most;
        *all += buckets[i];
    }
    return fmax((double)most - (double)(*all - most) / (1 << ATOMIC_BUCKET_BITS), 0);
}

/* The longest queue's turns are shared among the parts as their atomics are. */
static void add_atomic_turns(const struct block *block, struct kernel_work *kernel,
                             const double *sectors_before)
{
    uint64_t all = 0;
    double turns = busiest_turns(block->traffic.real_turns, &all) *
                   modelled_card.atomic_bank_turns / modelled_card.atomic_turns;

    turns = fmax(turns, busiest_turns(block->traffic.bank_turns, &all));
    for (uint32_t i = 0; all > 0 && i < kernel->part_count; i++) {
        struct part_work *part = &kernel->parts[i];
        double own =
            turns * (part->amounts[AMOUNT_ATOMIC_SECTORS] - sectors_before[i]) / (double)all;

        part->amounts[AMOUNT_ATOMIC_TURNS] += own;
        part->wastes[WASTE_ATOMICS].amounts[AMOUNT_ATOMIC_TURNS] += own;
    }
}

void tally_launch(const struct block *block, struct buffer_table *buffers,
                  struct kernel_work *kernel)
{
    const struct program *program = block->launch->program;
    double sectors_before[PART_LIMIT] = {0};

    for (uint32_t i = 0; i < kernel->part_count; i++) {
        struct part_work *part = &kernel->parts[i];

        part->parent = program->part_parents[i];
        sectors_before[i] = part->amounts[AMOUNT_ATOMIC_SECTORS];
        add_path(part->amounts + AMOUNT_PATH_ISSUE, &block->times.total[i]);
        add_path(part->longest, &block->times.longest[i]);
    }

    for (uint32_t i = 0; i < program->module->function_count; i++) {
        if (program->functions[i])
            tally_function(block, program->functions[i], buffers, kernel);
    }
    add_atomic_turns(block, kernel, sectors_before);
}

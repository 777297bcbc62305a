#include "runner/emulator/explain/hints.h"

#include "base/text.h"
#include "runner/emulator/ptx/demangle.h"

#include <inttypes.h>

#define LINES_PER_HINT 2

/* A further line is named if it wastes this fraction of what the worst one does. */
#define RUNNER_UP_DIVISOR 3

/* A launch is starved if it has too few threads, and each has much data and much to do. */
#define FEW_THREADS 4096
#define MUCH_DATA_BYTES 1024
#define MUCH_DATA_FOR_ONE_BLOCK (256 << 10)
#define MUCH_WORK_INSTRUCTIONS 1000

/* Blocks of half a warp or less matter once there are enough to fill the card with whole warps. */
#define MANY_BLOCKS 1024

struct totals {
    struct line_profile profile;
    uint64_t waste[WASTE_COUNT];
};

static double percent(uint64_t part, uint64_t whole)
{
    return 100 * (double)part / (double)whole;
}

static void word_doubles(struct text *text, const struct line_counts *line,
                         const struct totals *totals)
{
    text_format(text,
                "This line computes in double precision, in %.1f%% of all the instructions run. "
                "Most GPUs do that 32 to 64 times more slowly than in float. Write constants as "
                "1.0f and not 1.0, call fmaxf, expf and sqrtf, and declare variables as float.",
                percent(line->waste[WASTE_DOUBLES].amount, totals->profile.instructions));
}

static void word_sectors(struct text *text, const struct line_counts *line,
                         const struct totals *totals)
{
    text_format(text,
                "Accesses to global memory on this line are not coalesced: they touch %" PRIu64
                " sectors of 32 bytes where %" PRIu64 " would hold the data, and the excess is "
                "%.0f%% of all sectors touched. Let neighbouring threads (threadIdx.x) use "
                "neighbouring addresses, or pass the data through shared memory.",
                line->profile.sectors_requested, line->profile.sectors_needed,
                percent(line->waste[WASTE_SECTORS].amount, totals->profile.sectors_requested));
}

static void word_passes(struct text *text, const struct line_counts *line,
                        const struct totals *totals)
{
    (void)totals;
    text_format(text,
                "Accesses to shared memory on this line have bank conflicts: %" PRIu64
                " of them take %" PRIu64 " extra passes, because threads of a warp use different "
                "words in one of the 32 banks. Let neighbouring threads use neighbouring words, or "
                "pad the rows, as in tile[32][33].",
                line->waste[WASTE_PASSES].runs, line->waste[WASTE_PASSES].amount);
}

static void word_lanes(struct text *text, const struct line_counts *line,
                       const struct totals *totals)
{
    text_format(text,
                "Warps diverge on this line: on average %.0f of a warp's 32 threads wait while the "
                "others run it, and over all the code %.0f%% of the threads' turns are lost so. "
                "Let the threads of a warp take the same branches and loop equally often, and "
                "share out work that one thread does alone.",
                (double)line->waste[WASTE_LANES].amount / (double)line->waste[WASTE_LANES].runs,
                percent(totals->waste[WASTE_LANES], totals->profile.instructions * WARP_SIZE));
}

/* A waste gets a hint from `least` in all, if that is also `share` of the call's instructions, or
 * of its sectors. */
static const struct rule {
    enum note_kind kind;
    uint64_t least;
    double share;
    void (*word)(struct text *text, const struct line_counts *line, const struct totals *totals);
} rules[WASTE_COUNT] = {
    [WASTE_DOUBLES] = {NOTE_DOUBLE_PRECISION, 256, 0.02, word_doubles},
    [WASTE_SECTORS] = {NOTE_UNCOALESCED, 2048, 0.4, word_sectors},
    [WASTE_PASSES] = {NOTE_BANK_CONFLICT, 2048, 0.25, word_passes},
    [WASTE_LANES] = {NOTE_DIVERGENCE, 8192 * WARP_SIZE, 0.4 * WARP_SIZE, word_lanes},
};

static void add_note(struct insights *out, enum note_kind kind, uint32_t line, struct text *text)
{
    if (out->note_count == NOTE_LIMIT)
        return;

    struct note *note = &out->notes[out->note_count++];
    *note = (struct note){kind, line};
    snprintf(note->message, sizeof note->message, "%s", text_string(text));
}

static struct totals add_up(const struct profile *profile)
{
    struct totals totals = {0};

    for (size_t i = 0; i < profile->count; i++) {
        const struct line_counts *line = &profile->lines[i];

        totals.profile.instructions += line->profile.instructions;
        totals.profile.sectors_requested += line->profile.sectors_requested;
        for (int waste = 0; waste < WASTE_COUNT; waste++)
            totals.waste[waste] += line->waste[waste].amount;
    }
    return totals;
}

/* The known line that wastes most, apart from one. NULL if none wastes any. */
static const struct line_counts *find_worst(const struct profile *profile, enum waste waste,
                                            const struct line_counts *except)
{
    const struct line_counts *worst = NULL;
    uint64_t most = 0;

    for (size_t i = 0; i < profile->count; i++) {
        const struct line_counts *line = &profile->lines[i];

        if (line != except && line->profile.line != 0 && line->waste[waste].amount > most) {
            worst = line;
            most = line->waste[waste].amount;
        }
    }
    return worst;
}

static void hint_at_waste(const struct profile *profile, const struct totals *totals,
                          enum waste waste, struct insights *out)
{
    const struct rule *rule = &rules[waste];
    uint64_t whole =
        waste == WASTE_SECTORS ? totals->profile.sectors_requested : totals->profile.instructions;

    if (totals->waste[waste] < rule->least ||
        (double)totals->waste[waste] < rule->share * (double)whole)
        return;

    const struct line_counts *worst = find_worst(profile, waste, NULL);
    const struct line_counts *lines[LINES_PER_HINT] = {worst, find_worst(profile, waste, worst)};
    for (int i = 0; worst && i < LINES_PER_HINT && lines[i]; i++) {
        AUTO_TEXT struct text text = {0};

        if (lines[i]->waste[waste].amount < worst->waste[waste].amount / RUNNER_UP_DIVISOR)
            return;
        rule->word(&text, lines[i], totals);
        add_note(out, rule->kind, lines[i]->profile.line, &text);
    }
}

static void add_underuse(struct underuse *underuse, const struct launch_summary *launch)
{
    underuse->cycles += launch->cycles;
    if (launch->cycles > underuse->longest.cycles)
        underuse->longest = *launch;
}

void occupancy_add_launch(struct occupancy *occupancy, const struct launch_summary *launch)
{
    uint64_t threads = launch->blocks * launch->block_threads;
    uint64_t warps = launch->blocks * ((launch->block_threads + WARP_SIZE - 1) / WARP_SIZE);
    uint64_t moved = launch->work.sectors_needed * SECTOR_BYTES;
    uint64_t data = launch->footprint < moved ? launch->footprint : moved;
    bool has_much_data = data >= MUCH_DATA_BYTES * threads ||
                         (launch->blocks == 1 && data >= MUCH_DATA_FOR_ONE_BLOCK);

    occupancy->cycles += launch->cycles;
    if (threads < FEW_THREADS && has_much_data &&
        launch->work.instructions >= MUCH_WORK_INSTRUCTIONS * warps)
        add_underuse(&occupancy->few_threads, launch);
    else if (launch->block_threads <= WARP_SIZE / 2 && launch->blocks >= MANY_BLOCKS)
        add_underuse(&occupancy->small_blocks, launch);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void hint_at_occupancy(const struct occupancy *occupancy, struct insights *out)
{
    bool has_few = occupancy->few_threads.cycles >= occupancy->small_blocks.cycles;
    const struct underuse *underuse = has_few ? &occupancy->few_threads : &occupancy->small_blocks;
    const struct launch_summary *launch = &underuse->longest;

    if (underuse->cycles <= occupancy->cycles / 2)
        return;

    AUTO_TEXT struct text text = {0};
    text_format(&text, "Kernel %s is launched with %" PRIu64 " block%s of %u thread%s",
                demangle(launch->kernel).text, launch->blocks, plural(launch->blocks),
                launch->block_threads, plural(launch->block_threads));
    if (has_few)
        text_format(&text,
                    " for %" PRIu64 " bytes of data. A GPU has about a hundred multiprocessors, "
                    "each of which wants several hundred threads, and a block runs on only one. "
                    "Launch more threads and blocks, and give each a smaller part of the data.",
                    launch->footprint);
    else
        text_format(&text,
                    ". Threads run in warps of 32, so %u lanes of every warp do nothing. Use "
                    "blocks of 128 to 512 threads.",
                    WARP_SIZE - launch->block_threads);

    text_format(&text, " Such launches take %.0f%% of the kernels' modelled time.",
                percent(underuse->cycles, occupancy->cycles));
    add_note(out, NOTE_FEW_THREADS, launch->work.busiest_line, &text);
}

void hints_list(const struct profile *profile, const struct occupancy *occupancy,
                struct insights *out)
{
    struct totals totals = add_up(profile);

    hint_at_occupancy(occupancy, out);
    for (int waste = 0; waste < WASTE_COUNT; waste++)
        hint_at_waste(profile, &totals, waste, out);
}

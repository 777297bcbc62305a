#include "runner/emulator/explain/profile.h"

#include "base/memory.h"

/* An access is far from coalesced if it touches this many times the sectors that it needs, and
 * this many in all. A row of a 2D block, or a field of a small struct, stays below that. */
#define SCATTERED_RATIO 4
#define SCATTERED_SECTORS 8

/* Hostile PTX can give each instruction a line of its own. Any more count as unknown. */
#define LINE_LIMIT 8192

void sites_number(struct program *program)
{
    for (uint32_t i = 0; i < program->module->function_count; i++) {
        struct function *function = program->functions[i];

        if (!function || !function->instructions)
            continue;
        for (uint32_t j = 0; j <= function->instruction_count; j++)
            function->instructions[j].site = program->site_count++;
    }
}

void sites_move(struct site *totals, struct site *sites, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        totals[i].run_change += sites[i].run_change;
        totals[i].idle_change += sites[i].idle_change;
        totals[i].sectors_requested += sites[i].sectors_requested;
        totals[i].sectors_needed += sites[i].sectors_needed;
        totals[i].bank_conflicts += sites[i].bank_conflicts;
        sites[i] = (struct site){0};
    }
}

static struct line_counts *find_line(struct profile *profile, uint32_t line)
{
    size_t low = 0;
    size_t high = profile->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (profile->lines[middle].profile.line < line)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < profile->count && profile->lines[low].profile.line == line)
        return &profile->lines[low];
    if (profile->count >= LINE_LIMIT && line != 0)
        return NULL;

    profile->lines = xgrow(profile->lines, profile->count, sizeof *profile->lines);
    memmove(&profile->lines[low + 1], &profile->lines[low],
            (profile->count++ - low) * sizeof *profile->lines);
    profile->lines[low] = (struct line_counts){.profile.line = line};
    return &profile->lines[low];
}

/* sinf and its kin reduce a huge argument to a 64-bit integer, and scale that as a double. */
static bool is_argument_reduction(const struct function *function, uint32_t index)
{
    for (uint32_t back = 0; back <= 2 && back <= index; back++) {
        const struct instruction *instruction = &function->instructions[index - back];

        if (instruction->operation == OP_CONVERT && instruction->type == TYPE_F64 &&
            instruction->source_type == TYPE_S64)
            return true;
    }
    return false;
}

static bool computes_doubles(const struct function *function, uint32_t index)
{
    const struct instruction *instruction = &function->instructions[index];
    bool computes = instruction->family == FAMILY_REAL || instruction->family == FAMILY_CONVERT ||
                    instruction->family == FAMILY_COMPARE;

    return computes && (instruction->type == TYPE_F64 || instruction->source_type == TYPE_F64) &&
           !is_argument_reduction(function, index);
}

static void add_waste(struct line_counts *line, enum waste waste, uint64_t amount, uint64_t runs)
{
    line->waste[waste].amount += amount;
    line->waste[waste].runs += runs;
}

static void add_accesses(struct line_counts *line, const struct instruction *instruction,
                         const struct site *site, uint64_t runs)
{
    line->profile.sectors_requested += site->sectors_requested;
    line->profile.sectors_needed += site->sectors_needed;
    line->profile.bank_conflicts += site->bank_conflicts;

    /* Where an atomic goes is mostly up to the data. */
    if (instruction->family == FAMILY_ATOMIC)
        return;

    if (site->sectors_requested >= SCATTERED_RATIO * site->sectors_needed &&
        site->sectors_requested >= SCATTERED_SECTORS * runs)
        add_waste(line, WASTE_SECTORS, site->sectors_requested - site->sectors_needed, runs);
    if (site->bank_conflicts >= runs)
        add_waste(line, WASTE_PASSES, site->bank_conflicts, runs);
}

/* The busiest call of a function, whose line stands in for those of a header. */
struct caller {
    bool is_queued;
    uint32_t line;
    uint64_t runs;
};

/* A launch's functions, each before those that it calls by name. */
struct walk {
    const struct program *program;
    const struct site *sites;
    uint32_t *queue;
    uint32_t queue_length;
    struct caller *callers; /* by the module's index */
    struct launch_work work;
    uint64_t most_runs;
};

static void enqueue(struct walk *walk, uint32_t index)
{
    if (!walk->callers[index].is_queued)
        walk->queue[walk->queue_length++] = index;
    walk->callers[index].is_queued = true;
}

static void follow_call(struct walk *walk, const struct instruction *call, uint32_t line,
                        uint64_t runs)
{
    const struct operand *pointer = instruction_sources(call);

    if (pointer->bank != BANK_CONSTANTS)
        return;

    const struct row *rows = &walk->program->constants[pointer->row];
    uint64_t index = ((uint64_t)rows[1].lanes[0] << 32 | rows[0].lanes[0]) - WINDOW_FUNCTIONS;
    if (index >= walk->program->module->function_count || runs <= walk->callers[index].runs)
        return;

    walk->callers[index].line = line;
    walk->callers[index].runs = runs;
    enqueue(walk, index);
}

static void add_function(struct profile *profile, struct walk *walk, uint32_t index)
{
    const struct function *function = walk->program->functions[index];
    uint64_t runs = 0;
    uint64_t idle = 0;

    for (uint32_t i = 0; function && i < function->instruction_count; i++) {
        const struct instruction *instruction = &function->instructions[i];
        const struct site *site = &walk->sites[instruction->site];
        uint32_t number = instruction->line ? instruction->line : walk->callers[index].line;

        runs += site->run_change;
        idle += site->idle_change;
        if (runs == 0)
            continue;

        struct line_counts *line = find_line(profile, number);
        if (!line)
            line = find_line(profile, 0);

        walk->work.instructions += runs;
        walk->work.sectors_needed += site->sectors_needed;
        if (number != 0 && runs > walk->most_runs) {
            walk->most_runs = runs;
            walk->work.busiest_line = number;
        }

        line->profile.instructions += runs;
        add_accesses(line, instruction, site, runs);
        if (idle > 0)
            add_waste(line, WASTE_LANES, idle, runs);
        if (computes_doubles(function, i))
            add_waste(line, WASTE_DOUBLES, runs, runs);
        if (instruction->operation == OP_CALL)
            follow_call(walk, instruction, number, runs);
    }
}

struct launch_work profile_add_launch(struct profile *profile, const struct program *program,
                                      const struct site *sites)
{
    uint32_t count = program->module->function_count;
    AUTO_FREE uint32_t *queue = xcalloc(count, sizeof *queue);
    AUTO_FREE struct caller *callers = xcalloc(count, sizeof *callers);
    struct walk walk = {program, sites, queue, 0, callers};
    uint32_t unnamed = 0;

    enqueue(&walk, program->kernel->source - program->module->functions);
    for (uint32_t next = 0; next < count; next++) {
        /* Those that are left were called through pointers, if at all. */
        while (walk.queue_length == next)
            enqueue(&walk, unnamed++);
        add_function(profile, &walk, queue[next]);
    }
    return walk.work;
}

static int compare_busiest(const void *left, const void *right)
{
    const struct line_profile *a = left;
    const struct line_profile *b = right;

    if (a->instructions != b->instructions)
        return a->instructions > b->instructions ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static int compare_lines(const void *left, const void *right)
{
    const struct line_profile *a = left;
    const struct line_profile *b = right;

    return (a->line > b->line) - (a->line < b->line);
}

void profile_list_lines(const struct profile *profile, struct insights *out)
{
    AUTO_FREE struct line_profile *lines = xcalloc(profile->count + 1, sizeof *lines);
    size_t count = 0;

    for (size_t i = 0; i < profile->count; i++) {
        if (profile->lines[i].profile.line != 0)
            lines[count++] = profile->lines[i].profile;
    }

    if (count > PROFILE_LIMIT) {
        qsort(lines, count, sizeof *lines, compare_busiest);
        count = PROFILE_LIMIT;
        qsort(lines, count, sizeof *lines, compare_lines);
    }
    memcpy(out->lines, lines, count * sizeof *lines);
    out->line_count = count;
}

void profile_clear(struct profile *profile)
{
    free(profile->lines);
    *profile = (struct profile){0};
}

#include "runner/emulator/explain/profile.h"

#include "base/memory.h"

/* Hostile PTX can give each instruction a line of its own. Any more count as unknown. */
#define LINE_LIMIT 8192

static struct line_profile *find_line(struct profile *profile, uint32_t line)
{
    size_t low = 0;
    size_t high = profile->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (profile->lines[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < profile->count && profile->lines[low].line == line)
        return &profile->lines[low];
    if (profile->count >= LINE_LIMIT && line != 0)
        return NULL;

    profile->lines = xgrow(profile->lines, profile->count, sizeof *profile->lines);
    memmove(&profile->lines[low + 1], &profile->lines[low],
            (profile->count++ - low) * sizeof *profile->lines);
    profile->lines[low] = (struct line_profile){.line = line};
    return &profile->lines[low];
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

    for (uint32_t i = 0; function && i < function->instruction_count; i++) {
        const struct instruction *instruction = &function->instructions[i];
        const struct site *site = &walk->sites[instruction->site];
        uint32_t number = instruction->line ? instruction->line : walk->callers[index].line;

        runs += site->run_change;
        if (runs == 0)
            continue;

        struct line_profile *line = find_line(profile, number);
        if (!line)
            line = find_line(profile, 0);

        line->instructions += runs;
        line->sectors_requested += site->sectors_requested;
        line->sectors_needed += site->sectors_needed;
        line->bank_conflicts += site->bank_conflicts;
        if (instruction->operation == OP_CALL)
            follow_call(walk, instruction, number, runs);
    }
}

void profile_add_launch(struct profile *profile, const struct program *program,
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
        if (profile->lines[i].line != 0)
            lines[count++] = profile->lines[i];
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

#include "runner/emulator/cost/parts.h"

#include "base/memory.h"
#include "runner/emulator/cost/timing.h"

/* Any more of either stay in the part around them. */
#define LOOP_LIMIT 4096
#define ACCESS_LINE_LIMIT 256

struct division {
    struct program *program;
    const struct function *kernel;
    uint32_t part_lines[PART_LIMIT];
    struct {
        uint32_t line;
        uint8_t operation;
        uint8_t part; /* the innermost that has such an access on that line */
    } accesses[ACCESS_LINE_LIMIT];
    uint32_t access_count;
};

static bool lies_in(const struct program *program, uint8_t part, uint8_t outer)
{
    while (part > outer)
        part = program->part_parents[part];
    return part == outer;
}

/* The copies that unrolling makes of a loop share its line, and so its part. One part is kept for
 * the functions that the kernel calls. */
static uint8_t choose_part(struct division *division, uint32_t line, uint8_t parent)
{
    struct program *program = division->program;

    for (uint8_t part = 1; line != 0 && part < program->part_count; part++) {
        if (division->part_lines[part] == line && !lies_in(program, parent, part))
            return part;
    }
    if (program->part_count == PART_LIMIT - 1)
        return parent;

    division->part_lines[program->part_count] = line;
    program->part_parents[program->part_count] = parent;
    return program->part_count++;
}

static uint16_t add_loop(struct division *division, uint32_t first, uint32_t last, uint16_t parent)
{
    struct program *program = division->program;
    struct loop_range outer = program->loops[parent];

    if (program->loop_count == LOOP_LIMIT || outer.depth == LOOP_DEPTH_LIMIT)
        return parent;

    program->loops = xgrow(program->loops, program->loop_count, sizeof *program->loops);
    program->loops[program->loop_count] = (struct loop_range){
        first, last < outer.last ? last : outer.last, parent, outer.depth + 1,
        choose_part(division, division->kernel->instructions[last].line, outer.part)};
    return program->loop_count++;
}

/* The blocks of a loop lie together, and only its own branches go backwards. */
static void find_loops(struct division *division)
{
    struct program *program = division->program;
    struct instruction *code = division->kernel->instructions;
    uint32_t count = division->kernel->instruction_count;
    AUTO_FREE uint32_t *ends = xcalloc(count + 1, sizeof *ends);
    uint16_t loop = 0;

    for (uint32_t i = 0; i < count; i++) {
        if (code[i].operation == OP_BRANCH && code[i].target <= i)
            ends[code[i].target] = i + 1;
    }

    program->loops = xgrow(NULL, 0, sizeof *program->loops);
    program->loops[0] = (struct loop_range){0, count - 1};
    program->loop_count = program->part_count = 1;
    for (uint32_t i = 0; i < count; i++) {
        while (i > program->loops[loop].last)
            loop = program->loops[loop].parent;
        if (ends[i])
            loop = add_loop(division, i, ends[i] - 1, loop);
        code[i].loop = loop;
        code[i].part = program->loops[loop].part;
    }
}

static uint8_t *part_of_line(struct division *division, const struct instruction *access)
{
    uint32_t line = access->line;

    for (uint32_t i = 0; i < division->access_count; i++) {
        if (division->accesses[i].line == line &&
            division->accesses[i].operation == access->operation)
            return &division->accesses[i].part;
    }
    if (line == 0 || division->access_count == ACCESS_LINE_LIMIT)
        return NULL;

    division->accesses[division->access_count].line = line;
    division->accesses[division->access_count].operation = access->operation;
    return &division->accesses[division->access_count++].part;
}

/* Gives an access the innermost part that its line has, or else moves that part inwards. */
static void match_line(struct division *division, struct instruction *access)
{
    uint8_t *known = part_of_line(division, access);

    if (known && lies_in(division->program, access->part, *known))
        *known = access->part;
    else if (known && lies_in(division->program, *known, access->part))
        access->part = *known;
}

/* Unrolling leaves the last few trips of a loop as straight code, and a small problem may run
 * nothing else. Such code is known by the lines of its accesses. */
static void claim_peeled_trips(struct division *division)
{
    struct instruction *code = division->kernel->instructions;
    uint32_t count = division->kernel->instruction_count;

    for (uint32_t i = 0; i < count; i++) {
        if (code[i].loop != 0 && instruction_access_bytes(&code[i]) > 0)
            match_line(division, &code[i]);
    }

    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t parts = 0;

        do {
            if (instruction_access_bytes(&code[end]) > 0) {
                match_line(division, &code[end]);
                parts |= 1U << code[end].part;
            }
        } while (!instruction_ends_block(&code[end++]) && end < count &&
                 code[end].loop == code[first].loop);

        for (uint32_t i = first; __builtin_popcount(parts) == 1 && i < end; i++)
            code[i].part = __builtin_ctz(parts);
    }
}

/* All other functions make one part, within the innermost that has a call. */
static void add_callees(struct program *program)
{
    const struct function *kernel = program->kernel;
    const struct loop_range *innermost = NULL;

    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const struct loop_range *loop = &program->loops[kernel->instructions[i].loop];

        if (kernel->instructions[i].operation == OP_CALL &&
            (!innermost || loop->depth > innermost->depth))
            innermost = loop;
    }
    if (!innermost)
        return;

    program->callee_part = program->part_count++;
    program->part_parents[program->callee_part] = innermost->part;
    for (uint32_t i = 0; i < program->module->function_count; i++) {
        const struct function *function = program->functions[i];

        for (uint32_t j = 0; function && function != kernel && j < function->instruction_count; j++)
            function->instructions[j].part = program->callee_part;
    }
}

void parts_divide(struct program *program)
{
    struct division division = {program, program->kernel};

    find_loops(&division);
    claim_peeled_trips(&division);
    add_callees(program);
}

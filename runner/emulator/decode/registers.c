/* Packs a function's virtual registers into rows by a linear scan. An unrolled kernel names
 * thousands of registers and keeps few alive; packed, a warp's rows stay in the host's cache. */
#include "runner/emulator/decode/decoder.h"

#include "base/memory.h"

/* Past these, liveness is not worked out, and every register keeps a row to itself. */
#define SET_WORD_LIMIT (8 * MIB)
#define WORK_LIMIT 400000000

#define NO_REGISTER UINT32_MAX

/* The positions over which a register must keep its row: 0 is the function's entry, and
 * instruction i is at i + 1. */
struct interval {
    uint32_t start;
    uint32_t end;
    uint32_t row;
    uint32_t next_starting; /* lists of the registers that start, and end, at one position */
    uint32_t next_ending;
    bool is_used;
};

struct allocation {
    struct function *function;
    const uint8_t *types;
    uint32_t register_count;
    struct interval *intervals;
    struct basic_block *blocks;
    uint32_t block_count;
    size_t words;      /* in a set of registers */
    uint64_t *live_in; /* a set for each block */
};

static void cover(struct allocation *allocation, uint32_t number, uint32_t position)
{
    struct interval *interval = &allocation->intervals[number];

    if (!interval->is_used || position < interval->start)
        interval->start = position;
    if (position > interval->end)
        interval->end = position;
    interval->is_used = true;
}

/* The instruction's operands and then its guard, by one index. NULL if that is no register. */
static struct operand *register_at(struct instruction *instruction, unsigned index)
{
    unsigned count = instruction->destination_count + instruction->source_count;
    struct operand *operand = index < count ? &instruction->operands[index] : &instruction->guard;

    return operand->type && operand->bank == BANK_REGISTERS ? operand : NULL;
}

static unsigned register_places(const struct instruction *instruction)
{
    return instruction->destination_count + instruction->source_count + 1;
}

static void find_live_out(const struct allocation *allocation, const struct basic_block *block,
                          uint64_t *live)
{
    memset(live, 0, allocation->words * sizeof *live);
    for (int edge = 0; edge < 2; edge++) {
        if (block->successors[edge] == NO_BLOCK)
            continue;

        const uint64_t *next = allocation->live_in + block->successors[edge] * allocation->words;
        for (size_t word = 0; word < allocation->words; word++)
            live[word] |= next[word];
    }
}

/* Turns what is live after the instruction into what is live before it. */
static void step_back(struct instruction *instruction, uint64_t *live)
{
    for (unsigned i = 0; i < register_places(instruction); i++) {
        const struct operand *operand = register_at(instruction, i);

        if (operand && i >= instruction->destination_count)
            live[operand->row / 64] |= 1ULL << operand->row % 64;
        else if (operand && !instruction->guard.type)
            live[operand->row / 64] &= ~(1ULL << operand->row % 64);
    }
}

static bool find_liveness(struct allocation *allocation, uint64_t *live)
{
    size_t bytes = allocation->words * sizeof *live;
    uint64_t work = 0;
    bool changed = true;

    while (changed && work < WORK_LIMIT) {
        changed = false;
        work += allocation->words * allocation->block_count;
        work += allocation->function->instruction_count * 8ULL;

        for (uint32_t i = allocation->block_count; i-- > 0;) {
            const struct basic_block *block = &allocation->blocks[i];
            uint64_t *live_in = allocation->live_in + i * allocation->words;

            find_live_out(allocation, block, live);
            for (uint32_t at = block->end; at-- > block->first;)
                step_back(&allocation->function->instructions[at], live);

            changed |= memcmp(live_in, live, bytes) != 0;
            memcpy(live_in, live, bytes);
        }
    }
    return !changed;
}

static void cover_set(struct allocation *allocation, const uint64_t *set, uint32_t position)
{
    for (size_t word = 0; word < allocation->words; word++) {
        for (uint64_t rest = set[word]; rest; rest &= rest - 1)
            cover(allocation, word * 64 + __builtin_ctzll(rest), position);
    }
}

static bool cover_live_ranges(struct allocation *allocation)
{
    if (allocation->words * allocation->block_count > SET_WORD_LIMIT)
        return false;

    AUTO_FREE uint64_t *live = xcalloc(allocation->words, sizeof *live);
    allocation->live_in = xcalloc(allocation->words * allocation->block_count, sizeof *live);
    if (!find_liveness(allocation, live))
        return false;

    cover_set(allocation, allocation->live_in, 0);
    for (uint32_t i = 0; i < allocation->block_count; i++) {
        const struct basic_block *block = &allocation->blocks[i];

        cover_set(allocation, allocation->live_in + i * allocation->words, block->first + 1);
        find_live_out(allocation, block, live);
        cover_set(allocation, live, block->end);
    }
    return true;
}

static void find_intervals(struct allocation *allocation)
{
    struct function *function = allocation->function;
    bool knows_liveness = cover_live_ranges(allocation);

    for (uint32_t at = 0; at < function->instruction_count; at++) {
        for (unsigned i = 0; i < register_places(&function->instructions[at]); i++) {
            const struct operand *operand = register_at(&function->instructions[at], i);

            if (operand && knows_liveness) {
                cover(allocation, operand->row, at + 1);
            } else if (operand) {
                cover(allocation, operand->row, 0);
                cover(allocation, operand->row, function->instruction_count);
            }
        }
    }
}

/* A row is reused only by a register of its own kind. While some lanes go round a loop, others
 * that wait further on hold later registers in the same rows. That is safe only if a lane's part
 * of a row stays its own, and a predicate keeps every lane's bit in lane 0's word. */
enum row_kind {
    ROW_SINGLE,
    ROW_PAIR,
    ROW_PREDICATE,
    ROW_KINDS,
};

/* Rows that are free again, by kind. */
struct free_rows {
    uint32_t *rows[ROW_KINDS];
    uint32_t counts[ROW_KINDS];
};

static enum row_kind row_kind_of(enum type type)
{
    if (type == TYPE_PRED)
        return ROW_PREDICATE;
    return type_bits(type) == 64 ? ROW_PAIR : ROW_SINGLE;
}

static void take_row(struct allocation *allocation, struct free_rows *spare, uint32_t number)
{
    struct function *function = allocation->function;
    enum row_kind kind = row_kind_of(allocation->types[number]);

    if (spare->counts[kind] > 0) {
        allocation->intervals[number].row = spare->rows[kind][--spare->counts[kind]];
    } else {
        allocation->intervals[number].row = function->row_count;
        function->row_count += kind == ROW_PAIR ? 2 : 1;
    }
}

static void release_row(struct allocation *allocation, struct free_rows *spare, uint32_t number)
{
    enum row_kind kind = row_kind_of(allocation->types[number]);

    spare->rows[kind][spare->counts[kind]++] = allocation->intervals[number].row;
}

static void assign_rows(struct allocation *allocation)
{
    struct interval *intervals = allocation->intervals;
    uint32_t positions = allocation->function->instruction_count + 1;
    AUTO_FREE uint32_t *starting = xcalloc(positions, sizeof *starting);
    AUTO_FREE uint32_t *ending = xcalloc(positions, sizeof *ending);
    AUTO_FREE uint32_t *singles = xcalloc(allocation->register_count, sizeof *singles);
    AUTO_FREE uint32_t *pairs = xcalloc(allocation->register_count, sizeof *pairs);
    AUTO_FREE uint32_t *predicates = xcalloc(allocation->register_count, sizeof *predicates);
    struct free_rows spare = {.rows = {singles, pairs, predicates}};

    for (uint32_t at = 0; at < positions; at++)
        starting[at] = ending[at] = NO_REGISTER;

    for (uint32_t number = 0; number < allocation->register_count; number++) {
        struct interval *interval = &intervals[number];

        if (interval->is_used) {
            interval->next_starting = starting[interval->start];
            starting[interval->start] = number;
            interval->next_ending = ending[interval->end];
            ending[interval->end] = number;
        }
    }

    for (uint32_t at = 0; at < positions; at++) {
        for (uint32_t next = starting[at]; next != NO_REGISTER;
             next = intervals[next].next_starting)
            take_row(allocation, &spare, next);
        for (uint32_t next = ending[at]; next != NO_REGISTER; next = intervals[next].next_ending)
            release_row(allocation, &spare, next);

        if (at == 0)
            allocation->function->unset_rows = allocation->function->row_count;
    }
}

void registers_allocate(struct function *function, const uint8_t *types, uint32_t count)
{
    struct allocation allocation = {
        .function = function,
        .types = types,
        .register_count = count,
        .intervals = xcalloc(count, sizeof *allocation.intervals),
        .words = (count + 63) / 64,
    };

    allocation.blocks = flow_find_blocks(function, &allocation.block_count);
    find_intervals(&allocation);
    assign_rows(&allocation);

    for (uint32_t at = 0; at < function->instruction_count; at++) {
        for (unsigned i = 0; i < register_places(&function->instructions[at]); i++) {
            struct operand *operand = register_at(&function->instructions[at], i);

            if (operand)
                operand->row = allocation.intervals[operand->row].row;
        }
    }

    free(allocation.intervals);
    free(allocation.blocks);
    free(allocation.live_in);
}

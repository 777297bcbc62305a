#include "runner/emulator/cost/values.h"

#include "runner/emulator/operations/operations.h"
#include "runner/emulator/records/timeline.h"

static struct value known(uint64_t bits)
{
    return (struct value){bits, true};
}

struct value values_read(const struct walked_thread *thread, const struct operand *operand)
{
    struct value value;

    if (operand->bank == BANK_CONSTANTS) {
        const struct row *rows = &thread->program->constants[operand->row];

        value = known((operand->is_wide ? (uint64_t)rows[1].lanes[0] << 32 : 0) | rows->lanes[0]);
    } else {
        value = thread->values[operand->row];
    }

    value.bits = type_extend(operand->type, value.bits) ^ operand->negated;
    return value;
}

static struct value read_special(const struct walked_thread *thread, enum special special)
{
    uint32_t index[3];

    if (special < SPECIAL_BLOCK_SIZE) {
        index_split(thread->index, thread->shape->block, index);
        return known(index[special]);
    }
    if (special < SPECIAL_BLOCK)
        return known(thread->shape->block[special - SPECIAL_BLOCK_SIZE]);
    if (special < SPECIAL_GRID_SIZE)
        return known(thread->block[special - SPECIAL_BLOCK]);
    if (special < SPECIAL_LANE)
        return known(thread->shape->grid[special - SPECIAL_GRID_SIZE]);
    return special == SPECIAL_LANE ? known(thread->index % WARP_SIZE) : (struct value){0};
}

static struct value read_parameter(const struct walked_thread *thread,
                                   const struct instruction *load, unsigned element)
{
    struct value value = values_read(thread, instruction_sources(load));
    uint32_t size = type_bytes(load->type);
    uint64_t offset = (uint32_t)(value.bits + load->offset) + (uint64_t)element * size;

    if (!value.is_known || offset + size > thread->program->info.parameter_bytes)
        return (struct value){0};

    value = known(0);
    memcpy(&value.bits, thread->parameters + offset, size);
    return value;
}

static void add_gaps(struct value *predicate, const struct value *source)
{
    for (unsigned i = 0; i < source->gap_count && predicate->gap_count < GAP_LIMIT; i++)
        predicate->gaps[predicate->gap_count++] = source->gaps[i];
}

/* One known operand can decide a predicate, as in `i < n && data[i] > 0`. */
static void refine_predicate(const struct instruction *instruction, const struct value *sources,
                             struct value *predicate)
{
    if (instruction->operation == OP_COMPARE) {
        enum type type = instruction_sources(instruction)->type;
        uint64_t gap = sources[0].bits - sources[1].bits;

        predicate->gaps[0] = (int64_t)type_extend(type_bits(type) == 64 ? TYPE_S64 : TYPE_S32, gap);
        predicate->gap_count = predicate->is_known && !type_is_real(type);
        return;
    }

    for (unsigned i = 0; i < instruction->source_count; i++) {
        enum operation deciding = sources[i].bits ? OP_OR : OP_AND;

        add_gaps(predicate, &sources[i]);
        if (sources[i].is_known && instruction->operation == deciding) {
            predicate->bits = sources[i].bits;
            predicate->is_known = true;
        }
    }
}

static void compute_arithmetic(const struct walked_thread *thread,
                               const struct instruction *instruction, struct value *results)
{
    struct value sources[VALUE_LIMIT] = {0};
    uint64_t in[VALUE_LIMIT] = {0};
    uint64_t out[VALUE_LIMIT] = {0};
    bool is_predicate = instruction->operands->type == TYPE_PRED;
    bool is_known = true;

    for (unsigned i = 0; i < instruction->source_count && (is_known || is_predicate); i++) {
        sources[i] = values_read(thread, instruction_sources(instruction) + i);
        in[i] = sources[i].bits;
        is_known &= sources[i].is_known;
    }

    if (is_known) {
        scalar_evaluate(instruction, in, out);
        for (unsigned i = 0; i < instruction->destination_count; i++)
            results[i] = known(out[i]);
    }
    if (is_predicate)
        refine_predicate(instruction, sources, results);
}

static void compute(const struct walked_thread *thread, const struct instruction *instruction,
                    struct value *results)
{
    if (instruction->operation == OP_SELECT) {
        struct value choice = values_read(thread, instruction_sources(instruction) + 2);

        if (choice.is_known)
            results[0] = values_read(thread, instruction_sources(instruction) + !choice.bits);
    } else if (instruction->family >= FAMILY_INTEGER) {
        compute_arithmetic(thread, instruction, results);
    } else if (instruction->operation == OP_SPECIAL) {
        results[0] = read_special(thread, instruction->target);
    } else if (instruction->operation == OP_LOAD && instruction->space == SPACE_PARAM) {
        for (unsigned i = 0; i < instruction->destination_count; i++)
            results[i] = read_parameter(thread, instruction, i);
    } else if (instruction->operation == OP_ADDRESS || instruction->operation == OP_SHUFFLE_INDEX) {
        /* A shuffle of an index only tells the compiler that all lanes agree on it. */
        results[0] = values_read(thread, instruction_sources(instruction));
        results[0].bits += instruction->offset;
    }
}

void values_compute(struct walked_thread *thread, const struct instruction *instruction,
                    bool is_certain)
{
    struct value results[VALUE_LIMIT] = {0};

    if (is_certain && instruction->destination_count - 1U < VALUE_LIMIT)
        compute(thread, instruction, results);

    for (unsigned i = 0; i < instruction->destination_count; i++) {
        const struct operand *destination = &instruction->operands[i];
        struct value result = i < VALUE_LIMIT ? results[i] : (struct value){0};

        result.bits = type_extend(destination->type, result.bits);
        thread->values[destination->row] = result;
    }
}

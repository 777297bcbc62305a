#include "runner/emulator/cost/timing.h"

#include "base/memory.h"
#include "runner/model/card.h"

#include <math.h>

#define CALL_ISSUE 10

/* Multiply-adds in the product that CLASS_TENSOR stands for. */
#define TENSOR_MULTIPLIES (16 * 8 * 16)

/* A branch over this many instructions or fewer becomes a guard on each of them. */
#define GUARDED_LENGTH 8

/* ptxas unrolls no loop that is longer than this. */
#define UNROLLED_LENGTH 40

/* How far the use of a load is looked for, and the least work that a loop before it must have. */
#define PREFETCH_DISTANCE 1024
#define TIGHT_LOOP_MULTIPLIES 32

/* How far apart two loads may lie and still be merged. */
#define MERGE_DISTANCE 256

static struct instruction_timing on_unit(enum instruction_class class, enum amount unit,
                                         float count)
{
    const struct class_timing *timing = &modelled_card.timings[class];

    return (struct instruction_timing){count, unit, count * (float)timing->interval,
                                       (float)timing->latency};
}

/* ptxas expands it into many instructions. */
static struct instruction_timing as_routine(enum instruction_class class, float count)
{
    const struct class_timing *timing = &modelled_card.timings[class];

    return (struct instruction_timing){count * (float)timing->interval,
                                       .latency = count * (float)timing->latency};
}

static struct instruction_timing as_one(enum instruction_class class)
{
    const struct class_timing *timings = modelled_card.timings;
    double arithmetic = class == CLASS_GLOBAL ? CHASE_STEPS * timings[CLASS_INTEGER].latency : 0;

    return (struct instruction_timing){1, .latency = (float)(timings[class].latency - arithmetic)};
}

static struct instruction_timing real_timing(const struct instruction *instruction)
{
    bool is_double = instruction->type == TYPE_F64;
    enum operation operation = instruction->operation;

    if (operation == OP_ABSOLUTE || operation == OP_NEGATE)
        return (struct instruction_timing){0};
    if (operation != OP_DIVIDE && (operation < OP_RECIPROCAL || operation == OP_COPY_SIGN)) {
        if (is_double)
            return on_unit(CLASS_DOUBLE, AMOUNT_DOUBLE, 1);
        return operation == OP_MINIMUM || operation == OP_MAXIMUM
                   ? on_unit(CLASS_INTEGER, AMOUNT_INTEGER, 1)
                   : as_one(CLASS_FLOAT);
    }

    if (is_double)
        return as_routine(CLASS_DIVIDE_DOUBLES, 1);
    if (instruction->flags & FLAG_APPROXIMATE)
        return on_unit(CLASS_SPECIAL, AMOUNT_SPECIAL, 1);
    return as_routine(CLASS_DIVIDE, 1);
}

static bool is_product(const struct instruction *instruction)
{
    return instruction->operation == OP_MMA || instruction->operation == OP_WMMA;
}

double instruction_multiplies(const struct instruction *instruction)
{
    const struct matrix_shape *shape = &instruction->matrix;

    if (is_product(instruction))
        return (double)shape->m * shape->n * shape->k;
    if (instruction->family != FAMILY_REAL ||
        (instruction->operation != OP_MULTIPLY && instruction->operation != OP_FUSED_MULTIPLY_ADD))
        return 0;
    return instruction->type == TYPE_F16X2 || instruction->type == TYPE_BF16X2 ? 2 * WARP_SIZE
                                                                               : WARP_SIZE;
}

static struct instruction_timing matrix_timing(const struct instruction *instruction)
{
    if (!is_product(instruction))
        return as_one(instruction->space == SPACE_SHARED ? CLASS_SHARED : CLASS_GLOBAL);

    /* The rate halves as the elements double in size, and for doubles it halves twice more. */
    float bytes = (float)type_bytes(instruction->matrix.types[1]);
    float slowness = bytes == 8 ? 16 : bytes / 2;
    return on_unit(CLASS_TENSOR, AMOUNT_TENSOR,
                   slowness * (float)instruction_multiplies(instruction) / TENSOR_MULTIPLIES);
}

static bool has_constant_source(const struct instruction *instruction, unsigned index)
{
    return index < instruction->source_count &&
           instruction_sources(instruction)[index].bank == BANK_CONSTANTS;
}

/* ptxas folds these into other instructions. */
static bool is_free(const struct instruction *instruction)
{
    bool is_wide = type_bits(instruction->type) == 64;

    switch (instruction->operation) {
    case OP_MOVE:
    case OP_ADDRESS:
    case OP_NOTHING:
        return true;
    case OP_PACK:
    case OP_UNPACK:
    case OP_SHIFT_LEFT:
        return is_wide;
    case OP_MULTIPLY_WIDE:
        return instruction->source_count == 2;
    case OP_CONVERT:
        return !type_is_real(instruction->type) && !type_is_real(instruction->source_type);
    case OP_SPECIAL:
        return (instruction->target >= SPECIAL_BLOCK_SIZE && instruction->target < SPECIAL_BLOCK) ||
               (instruction->target >= SPECIAL_GRID_SIZE && instruction->target < SPECIAL_LANE);
    case OP_LOAD:
        return (instruction->space == SPACE_PARAM || instruction->space == SPACE_CONST) &&
               has_constant_source(instruction, 0);
    default:
        return false;
    }
}

static struct instruction_timing integer_timing(const struct instruction *instruction)
{
    bool is_wide = type_bits(instruction->type) == 64;

    switch (instruction->operation) {
    case OP_DIVIDE:
    case OP_REMAINDER:
        return has_constant_source(instruction, 1)
                   ? on_unit(CLASS_INTEGER, AMOUNT_INTEGER, 4)
                   : as_routine(CLASS_DIVIDE_INTEGERS, 1 + 3 * is_wide);
    case OP_MULTIPLY:
    case OP_MULTIPLY_HIGH:
        return as_routine(CLASS_FLOAT, is_wide ? 3 : 1);
    case OP_ADD:
    case OP_SHIFT_LEFT:
    case OP_MULTIPLY_WIDE:
        /* ptxas gives these to whichever unit is less busy. */
        return as_one(CLASS_INTEGER);
    default:
        return on_unit(CLASS_INTEGER, AMOUNT_INTEGER, is_wide ? 2 : 1);
    }
}

static struct instruction_timing conversion_timing(const struct instruction *instruction)
{
    bool is_slow = type_is_real(instruction->type) != type_is_real(instruction->source_type) ||
                   instruction->type == TYPE_F64 || instruction->source_type == TYPE_F64;

    return is_slow ? on_unit(CLASS_CONVERT, AMOUNT_SPECIAL, 1) : as_one(CLASS_FLOAT);
}

static bool is_loop_of_swaps(const struct instruction *instruction)
{
    return instruction->family == FAMILY_ATOMIC && instruction->space == SPACE_SHARED &&
           type_is_real(instruction->type);
}

struct instruction_timing timing_of(const struct instruction *instruction)
{
    if (is_free(instruction))
        return (struct instruction_timing){0};

    switch (instruction->family) {
    case FAMILY_REAL:
        return real_timing(instruction);
    case FAMILY_MATRIX:
        return matrix_timing(instruction);
    case FAMILY_MEMORY:
    case FAMILY_ATOMIC:
        if (instruction->space != SPACE_SHARED)
            return as_one(CLASS_GLOBAL);
        return as_one(is_loop_of_swaps(instruction) ? CLASS_SHARED_REAL_ATOMIC : CLASS_SHARED);
    case FAMILY_COLLECTIVE:
        return as_one(instruction->operation == OP_WARP_SYNC ? CLASS_INTEGER : CLASS_SHUFFLE);
    case FAMILY_BARRIER:
        return as_one(CLASS_BARRIER);
    case FAMILY_CONTROL:
        return instruction->operation == OP_CALL ? as_routine(CLASS_FLOAT, CALL_ISSUE)
                                                 : as_one(CLASS_BRANCH);
    case FAMILY_STATE:
        return as_one(instruction->operation == OP_SPECIAL ? CLASS_SHARED : CLASS_INTEGER);
    case FAMILY_CONVERT:
        return conversion_timing(instruction);
    default:
        return integer_timing(instruction);
    }
}

uint32_t instruction_access_bytes(const struct instruction *instruction)
{
    uint32_t bytes = type_bytes(instruction->type);

    if (instruction->family < FAMILY_MATRIX || instruction->family > FAMILY_ATOMIC ||
        is_product(instruction) || instruction->operation == OP_MOVE_MATRIX ||
        instruction->space == SPACE_CONST || instruction->space > SPACE_SHARED)
        return 0;

    if (instruction->operation == OP_COPY_ASYNC)
        return 16;
    if (instruction->operation == OP_STORE)
        return bytes * (instruction->source_count - 1);
    if (instruction->operation == OP_LOAD)
        return bytes * instruction->destination_count;
    if (instruction->family == FAMILY_MATRIX)
        return 4 * (instruction->destination_count + instruction->source_count - 1);
    return bytes;
}

static bool loads_global(const struct instruction *instruction)
{
    if (instruction->operation == OP_COPY_ASYNC)
        return true;
    if (instruction->family == FAMILY_ATOMIC && !(instruction->fate & FATE_USED))
        return false;
    return instruction->space <= SPACE_GLOBAL && instruction->destination_count > 0 &&
           instruction_access_bytes(instruction) > 0;
}

/* ptxas schedules freely between two of these. */
static bool ends_stretch(const struct function *function, uint32_t index)
{
    const struct instruction *instruction = &function->instructions[index];

    if (instruction->operation == OP_BRANCH && instruction->target > index) {
        uint32_t length = 0;

        for (uint32_t i = index + 1; i < instruction->target; i++) {
            const struct instruction *skipped = &function->instructions[i];

            length += !is_free(skipped);
            if (length > GUARDED_LENGTH || i - index > 4 * GUARDED_LENGTH)
                return true;
        }
        return false;
    }
    return instruction->family == FAMILY_CONTROL || instruction->family == FAMILY_BARRIER ||
           is_loop_of_swaps(instruction);
}

static bool steps_by_a_constant(const struct instruction *first, const struct instruction *test)
{
    for (const struct instruction *step = first; step < test; step++) {
        for (unsigned i = 0; step->operation == OP_ADD && has_constant_source(step, 1) && i < 2;
             i++) {
            const struct operand *tested = instruction_sources(test) + i;

            if (tested->bank == BANK_REGISTERS && tested->row == step->operands->row)
                return true;
        }
    }
    return false;
}

/* ptxas unrolls again a short counted loop of loads that the compiler has already unrolled. */
static bool is_unrolled_again(const struct instruction *first, const struct instruction *branch)
{
    bool is_counted = false;
    uint32_t length = 0;
    uint32_t loads = 0;

    for (const struct instruction *at = first; at < branch && length <= UNROLLED_LENGTH; at++) {
        if (at->family < FAMILY_MEMORY || (instruction_stores(at) && at->space != SPACE_SHARED) ||
            is_loop_of_swaps(at) || at - first > 4 * UNROLLED_LENGTH)
            return false;
        length += !is_free(at);
        loads += at->operation == OP_LOAD && instruction_access_bytes(at) > 0;
        is_counted |= at->operation == OP_COMPARE && steps_by_a_constant(first, at);
    }
    return is_counted && length <= UNROLLED_LENGTH && loads >= PTXAS_UNROLLING;
}

static void mark_unrolled_loops(struct function *function)
{
    struct instruction *code = function->instructions;

    for (uint32_t last = 0; last < function->instruction_count; last++) {
        if (code[last].operation != OP_BRANCH || code[last].target > last ||
            !is_unrolled_again(&code[code[last].target], &code[last]))
            continue;
        for (uint32_t i = code[last].target; i <= last; i++)
            code[i].is_unrolled = true;
    }
}

static bool awaits(const struct instruction *instruction, const struct instruction *load)
{
    if (load->operation == OP_COPY_ASYNC)
        return instruction->operation == OP_COPY_WAIT_ALL || instruction->operation == OP_COPY_WAIT;

    for (unsigned i = 0; i < instruction->source_count; i++) {
        const struct operand *source = instruction_sources(instruction) + i;

        for (unsigned j = 0; source->bank == BANK_REGISTERS && j < load->destination_count; j++) {
            if (source->row == load->operands[j].row)
                return true;
        }
    }
    return false;
}

/* Whether the code works on for as long as a miss takes before it needs the load, as it does when
 * it fetches the next tile ahead. Work counts only if it multiplies, since the rest may be skipped.
 */
static bool is_prefetch(const struct function *function, uint32_t index)
{
    const struct instruction *load = &function->instructions[index];
    double multiplies = 0;

    for (uint32_t i = index + 1; i < function->instruction_count && i - index < PREFETCH_DISTANCE;
         i++) {
        const struct instruction *later = &function->instructions[i];

        if (awaits(later, load))
            return false;

        multiplies += instruction_multiplies(later) / WARP_SIZE;
        if (multiplies >= modelled_card.l2_latency ||
            (multiplies >= TIGHT_LOOP_MULTIPLIES && later->operation == OP_BRANCH &&
             later->target <= i))
            return true;
    }
    return false;
}

static bool has_same_base(const struct instruction *one, const struct instruction *other)
{
    return instruction_sources(one)->bank == instruction_sources(other)->bank &&
           instruction_sources(one)->row == instruction_sources(other)->row;
}

/* A swap in place stores to where its second load went before it needs that load's value. The L1
 * cache then serves nobody until the value has come. */
static void mark_early_store(struct function *function, uint32_t index)
{
    const struct instruction *load = &function->instructions[index];
    const struct operand *base = instruction_sources(load);

    for (uint32_t i = index + 1; i < function->instruction_count && i - index < MERGE_DISTANCE;
         i++) {
        struct instruction *later = &function->instructions[i];

        if (awaits(later, load) || later->family == FAMILY_CONTROL ||
            (later->destination_count > 0 && later->operands->row == base->row))
            return;
        if (later->operation == OP_STORE && later->space == load->space &&
            has_same_base(later, load) && later->offset == load->offset)
            later->is_early_store = true;
    }
}

/* What is known of a register's value. */
struct row_state {
    double ready;    /* the cycle in which it is */
    uint32_t round;  /* of the last load that it depends on */
    uint32_t writer; /* one more than the index of the instruction that wrote it */
};

struct schedule {
    struct row_state *rows;
    uint32_t *address_writers;       /* by instruction: the writer of its first source, as it was */
    struct instruction **neighbours; /* by instruction: the load of the word before, or NULL */
    uint32_t stretch_first;          /* the index of its first instruction */
    uint32_t first_round;            /* that a load may still join */
    uint32_t free_round;             /* the same, for one that cannot be moved before a store */
    uint32_t last_round;
    double stretch_start; /* in cycles */
    double issued;
    double finished;
};

static struct row_state latest_source(const struct schedule *schedule,
                                      const struct instruction *instruction)
{
    struct row_state latest = {schedule->stretch_start};

    for (unsigned i = 0; i <= instruction->source_count; i++) {
        const struct operand *source = i < instruction->source_count
                                           ? instruction_sources(instruction) + i
                                           : &instruction->guard;

        if (source->bank != BANK_REGISTERS || (source == &instruction->guard && !source->type))
            continue;
        latest.ready = fmax(latest.ready, schedule->rows[source->row].ready);
        if (latest.round < schedule->rows[source->row].round)
            latest.round = schedule->rows[source->row].round;
    }
    return latest;
}

/* Whether ptxas can tell that no earlier store of the stretch goes to the line of the load. */
static bool may_pass_stores(const struct schedule *schedule, const struct function *function,
                            uint32_t index)
{
    const struct instruction *load = &function->instructions[index];

    if (load->semantics & SEMANTICS_READ_ONLY)
        return true;
    if (load->operation != OP_LOAD || index - schedule->stretch_first > MERGE_DISTANCE)
        return false;

    for (uint32_t i = schedule->stretch_first; i < index; i++) {
        const struct instruction *earlier = &function->instructions[i];

        if (earlier->family == FAMILY_CONTROL)
            return false;
        if (instruction_stores(earlier) && earlier->space <= SPACE_GLOBAL &&
            (!has_same_base(earlier, load) ||
             llabs((long long)(earlier->offset - load->offset)) < LINE_BYTES))
            return false;
    }
    return true;
}

/* A warp waits once for a round of loads. A load needs a new round if it depends on one of the
 * last, or follows a store that may overlap it. */
static uint32_t join_round(struct schedule *schedule, struct function *function, uint32_t index,
                           uint32_t after)
{
    struct instruction *load = &function->instructions[index];
    uint32_t round = after + 1;

    if (round < schedule->first_round)
        round = schedule->first_round;
    if (round < schedule->free_round && !may_pass_stores(schedule, function, index))
        round = schedule->free_round;

    load->opens_round = round > schedule->last_round;
    load->round = 1 + round % UINT8_MAX;
    return round;
}

static bool has_constant_address(const struct schedule *schedule, const struct function *function,
                                 const struct instruction *access)
{
    const struct operand *base = instruction_sources(access);

    if (base->bank != BANK_REGISTERS || schedule->rows[base->row].writer == 0)
        return base->bank == BANK_CONSTANTS;

    const struct instruction *writer =
        &function->instructions[schedule->rows[base->row].writer - 1];
    return (writer->operation == OP_MOVE || writer->operation == OP_ADDRESS) &&
           has_constant_source(writer, 0);
}

static bool is_shared_word_load(const struct instruction *instruction)
{
    return instruction->operation == OP_LOAD && instruction->space == SPACE_SHARED &&
           instruction_access_bytes(instruction) == 4 && !(instruction->flags & FLAG_POLLS);
}

/* The earlier load of the stretch, if any, that reads the word before this one's. */
static struct instruction *find_neighbour(const struct schedule *schedule,
                                          const struct function *function, uint32_t index)
{
    const struct instruction *load = &function->instructions[index];

    for (uint32_t i = index; i-- > schedule->stretch_first && index - i < MERGE_DISTANCE;) {
        struct instruction *other = &function->instructions[i];

        if (instruction_stores(other) && other->space != SPACE_GLOBAL)
            return NULL;
        if (is_shared_word_load(other) && other->offset + 4 == load->offset &&
            has_same_base(other, load) &&
            schedule->address_writers[i] == schedule->address_writers[index])
            return other;
    }
    return NULL;
}

static void note_merge(struct schedule *schedule, struct function *function, uint32_t index)
{
    struct instruction *load = &function->instructions[index];
    const struct operand *base = instruction_sources(load);

    schedule->address_writers[index] =
        base->bank == BANK_REGISTERS ? schedule->rows[base->row].writer : 0;

    struct instruction *neighbour = find_neighbour(schedule, function, index);
    schedule->neighbours[index] = neighbour;
    load->merged_words = neighbour ? neighbour->merged_words + (neighbour->merged_words < 4) : 1;
}

/* A stretch lasts as long as its longest chain of dependent instructions, or as it takes to issue,
 * if that is more. */
static void add_to_schedule(struct schedule *schedule, struct function *function, uint32_t index)
{
    struct instruction *instruction = &function->instructions[index];
    struct instruction_timing timing = timing_of(instruction);
    struct row_state result = latest_source(schedule, instruction);

    if (instruction->is_unrolled && instruction->family <= FAMILY_MEMORY)
        timing.latency /= PTXAS_UNROLLING;
    if (instruction->operation == OP_BRANCH && schedule->first_round <= result.round)
        schedule->first_round = result.round + 1;

    result.ready += timing.latency;
    result.writer = index + 1;
    if (is_loop_of_swaps(instruction))
        instruction->is_on_one_word = has_constant_address(schedule, function, instruction);
    if (is_shared_word_load(instruction))
        note_merge(schedule, function, index);
    if (loads_global(instruction) && !is_prefetch(function, index))
        result.round = join_round(schedule, function, index, result.round);
    if (loads_global(instruction) && instruction->operation == OP_LOAD)
        mark_early_store(function, index);
    if (instruction->opens_round)
        schedule->last_round = result.round;
    if (instruction_stores(instruction) && instruction->space <= SPACE_GLOBAL &&
        schedule->free_round <= result.round)
        schedule->free_round = result.round + 1;
    for (unsigned i = 0; i < instruction->destination_count; i++)
        schedule->rows[instruction->operands[i].row] = result;

    instruction->ends_stretch = ends_stretch(function, index);
    schedule->issued += timing.issue;
    schedule->finished = fmax(schedule->finished, schedule->issued);
    if (instruction->destination_count > 0 || instruction->ends_stretch)
        schedule->finished = fmax(schedule->finished, result.ready);

    if (instruction->ends_stretch) {
        schedule->stretch_start = schedule->issued = schedule->finished;
        schedule->stretch_first = index + 1;
        schedule->first_round = schedule->last_round + 1;
    }
}

void timing_cost_function(struct function *function, const uint32_t *steps)
{
    AUTO_FREE struct row_state *rows = xcalloc(function->row_count, sizeof *rows);
    AUTO_FREE uint32_t *writers = xcalloc(function->instruction_count, sizeof *writers);
    AUTO_FREE struct instruction **neighbours =
        xcalloc(function->instruction_count, sizeof *neighbours);
    struct schedule schedule = {rows, writers, neighbours, .first_round = 1};
    struct cost total = {0};
    double issue = 0;

    mark_unrolled_loops(function);
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        add_to_schedule(&schedule, function, i);
        issue += timing_of(&function->instructions[i]).issue;

        function->instructions[i].before = total;
        total.steps += steps[i];
        total.issue = (uint32_t)issue;
        total.latency = (uint32_t)schedule.finished;
    }
    function->instructions[function->instruction_count].before = total;

    /* Each load of a run learns how long the run became. */
    for (uint32_t i = function->instruction_count; i-- > 0;) {
        if (neighbours[i] && neighbours[i]->merged_words < function->instructions[i].merged_words)
            neighbours[i]->merged_words = function->instructions[i].merged_words;
    }
}

#include "runner/emulator/explain/marks.h"

#include "base/memory.h"
#include "runner/emulator/explain/overflow.h"
#include "runner/emulator/state/fragment.h"
#include "runner/emulator/state/view.h"

#define STEPS_PER_INSTRUCTION 6
#define STEPS_PER_LANE 3
#define STEPS_PER_UNSET_ROW 4
#define ROWS_CLEARED_PER_STEP 2

uint32_t marks_lanes(const struct warp *warp, const struct operand *operand)
{
    if (warp->frame->marked_rows == 0 || !operand->type || operand->bank != BANK_REGISTERS)
        return 0;
    return warp->frame->marks[operand->row].lanes;
}

uint16_t marks_origin(const struct warp *warp, const struct operand *operand, unsigned lane)
{
    return marks_lanes(warp, operand) >> lane & 1 ? warp->frame->marks[operand->row].origins[lane]
                                                  : 0;
}

static void begin_marking(struct block *block, struct frame *frame)
{
    uint32_t rows = frame->function->row_count;

    if (!frame->marks)
        frame->marks = xcalloc(rows + 1, sizeof *frame->marks);
    for (uint32_t i = 0; i < rows; i++)
        frame->marks[i].lanes = 0;

    frame->has_had_marks = true;
    block->steps += rows / ROWS_CLEARED_PER_STEP;
}

static void set_lanes(struct frame *frame, uint32_t row, uint32_t lanes)
{
    frame->marked_rows += (lanes != 0) - (frame->marks[row].lanes != 0);
    frame->marks[row].lanes = lanes;
    frame->has_marks |= lanes != 0;
}

void marks_set(struct warp *warp, const struct operand *operand, unsigned lane, uint16_t origin)
{
    struct frame *frame = warp->frame;

    if (operand->bank != BANK_REGISTERS || (origin == 0 && frame->marked_rows == 0))
        return;
    if (!frame->has_had_marks)
        begin_marking(warp->block, frame);

    struct marks *marks = &frame->marks[operand->row];
    set_lanes(frame, operand->row,
              (marks->lanes & ~(1U << lane)) | (uint32_t)(origin != 0) << lane);
    marks->origins[lane] = origin;
}

void marks_begin_frame(struct block *block, struct frame *frame)
{
    uint32_t rows = frame->function->unset_rows;

    frame->has_marks = block->follows_overflows;
    if (rows == 0)
        return;

    uint16_t origin = origins_share(&block->origins, (struct origin){.kind = ORIGIN_REGISTER});
    memset(frame->rows, (unsigned char)block->launch->garbage, rows * sizeof *frame->rows);
    block->steps += rows * STEPS_PER_UNSET_ROW;
    begin_marking(block, frame);

    for (uint32_t row = 0; origin != 0 && row < rows; row++) {
        set_lanes(frame, row, frame->lanes);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            frame->marks[row].origins[lane] = origin;
    }
}

static void check_use(struct warp *warp, const struct instruction *instruction,
                      const struct operand *operand, uint32_t lanes, struct use use)
{
    uint32_t marked = marks_lanes(warp, operand) & lanes;

    if (!marked)
        return;

    use.line = warp_line(warp, instruction);
    use.thread = warp->index * WARP_SIZE + first_lane(marked);
    origins_warn(warp->block,
                 &warp->block->origins.list[marks_origin(warp, operand, first_lane(marked))], &use);
}

/* Scratch memory that is given the pattern itself still counts as unwritten, so that is no use. */
static void check_stored(struct warp *warp, const struct instruction *instruction,
                         const struct operand *value, uint32_t lanes)
{
    if (space_is_narrow(instruction->space))
        return;

    for (uint32_t rest = marks_lanes(warp, value) & lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        const struct region *region =
            region_find(warp->block->launch->memory, memory_address(warp, instruction, lane), 1);
        bool is_copy = operand_rows(warp, value)->lanes[lane] == POISON_WORD;

        warp->block->steps += 4 * STEPS_PER_LANE;
        if (region && !(region->kind == REGION_SCRATCH && is_copy))
            check_use(warp, instruction, value, 1U << lane,
                      (struct use){region->kind == REGION_OUTPUT ? USE_OUTPUT : USE_SCRATCH,
                                   region->name});
    }
}

/* The edges of a fragment may be left unset, so it counts only if all of it is. */
static void check_fragments(struct warp *warp, const struct instruction *instruction)
{
    const struct operand *sources = instruction_sources(instruction);

    for (enum role role = ROLE_A; role <= ROLE_C; role++) {
        uint32_t lanes = ALL_LANES;

        for (unsigned i = 0; i < instruction->matrix.registers[role]; i++)
            lanes &= marks_lanes(warp, &sources[i]);
        if (lanes == ALL_LANES)
            check_use(warp, instruction, sources, lanes,
                      (struct use){USE_PRODUCT, "a tensor-core product"});
        sources += instruction->matrix.registers[role];
    }
}

static void check_uses(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct operand *sources = instruction_sources(instruction);
    bool is_atomic = instruction->family == FAMILY_ATOMIC;

    if (instruction->operation == OP_MMA || instruction->operation == OP_WMMA)
        check_fragments(warp, instruction);
    if (!is_atomic && instruction->operation != OP_LOAD && instruction->operation != OP_STORE)
        return;

    check_use(warp, instruction, &sources[0], lanes, (struct use){USE_ADDRESS, "an address"});
    for (unsigned i = 1; i < instruction->source_count; i++) {
        if (is_atomic)
            check_use(warp, instruction, &sources[i], lanes, (struct use){USE_ATOMIC, "an atomic"});
        else
            check_stored(warp, instruction, &sources[i], lanes);
    }
}

static bool only_moves(const struct instruction *instruction)
{
    return instruction->family == FAMILY_BITS && instruction->operation >= OP_MOVE &&
           instruction->operation <= OP_SELECT;
}

/* Those that pick bits out of their sources may well pick only good ones. */
static bool passes_marks_on(const struct instruction *instruction)
{
    if (instruction->family == FAMILY_BITS)
        return instruction->operation <= OP_LOGICAL_NOT ||
               instruction->operation == OP_SHIFT_LEFT || instruction->operation == OP_SHIFT_RIGHT;
    if (instruction->family == FAMILY_COMPARE)
        return instruction->operation == OP_COMPARE;
    return instruction->family == FAMILY_INTEGER || instruction->family == FAMILY_REAL ||
           instruction->family == FAMILY_CONVERT || instruction->operation == OP_ADDRESS;
}

/* Whether a sound source settles the result, whatever the others hold. Parts that are packed
 * together may be taken apart again, so one sound part counts too. */
static bool settles(const struct instruction *instruction, uint64_t value)
{
    if (instruction->operation == OP_PACK)
        return true;
    if (instruction->operation == OP_OR)
        return instruction->type == TYPE_PRED && value != 0;
    return value == 0 &&
           (instruction->operation == OP_AND ||
            (instruction->operation == OP_MULTIPLY && instruction->family == FAMILY_INTEGER &&
             instruction->source_count == 2));
}

static uint16_t origin_of_result(const struct warp *warp, const struct instruction *instruction,
                                 unsigned lane)
{
    const struct operand *sources = instruction_sources(instruction);
    uint16_t found = 0;

    if (instruction->operation == OP_SELECT) {
        found = marks_origin(warp, &sources[2], lane);
        return found ? found
                     : marks_origin(warp, &sources[!lane_read(warp, &sources[2], lane)], lane);
    }

    for (unsigned i = 0; i < instruction->source_count; i++) {
        uint16_t origin = marks_origin(warp, &sources[i], lane);

        if (origin == 0 && settles(instruction, lane_read(warp, &sources[i], lane)))
            return 0;
        if (found == 0 && origin != 0 &&
            overflow_survives(&warp->block->origins.list[origin], instruction, &sources[i]))
            found = origin;
    }
    return found;
}

/* A variable that was never set has no line until something computes with it. */
static uint16_t with_line(struct warp *warp, const struct instruction *instruction, uint16_t number)
{
    struct origins *origins = &warp->block->origins;

    if (number == 0 || origins->list[number].kind != ORIGIN_REGISTER ||
        origins->list[number].line != 0 || only_moves(instruction))
        return number;
    return origins_share(
        origins, (struct origin){.line = warp_line(warp, instruction), .kind = ORIGIN_REGISTER});
}

/* Gives the lanes whose results it has set the marks of. */
static uint32_t pass_marks_on(struct warp *warp, const struct instruction *instruction,
                              uint32_t lanes)
{
    if (!passes_marks_on(instruction))
        return 0;

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        uint16_t origin =
            with_line(warp, instruction, origin_of_result(warp, instruction, first_lane(rest)));

        for (unsigned i = 0; i < instruction->destination_count; i++)
            marks_set(warp, &instruction->operands[i], first_lane(rest), origin);
        warp->block->steps += 2 * STEPS_PER_LANE;
    }
    return lanes;
}

/* A wide register is marked in its first row, but both of its rows start out marked. */
static void clear_results(struct frame *frame, const struct instruction *instruction,
                          uint32_t lanes, uint32_t kept)
{
    for (unsigned i = 0; i < instruction->destination_count; i++) {
        const struct operand *result = &instruction->operands[i];

        if (!result->type || result->bank != BANK_REGISTERS)
            continue;
        if (frame->marks[result->row].lanes)
            set_lanes(frame, result->row, frame->marks[result->row].lanes & (kept | ~lanes));
        if (result->is_wide && frame->marks[result->row + 1].lanes)
            set_lanes(frame, result->row + 1, 0);
    }
}

static void follow_marked(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct operand *sources = instruction_sources(instruction);
    uint32_t suspects = 0;

    if (instruction->operation == OP_BRANCH)
        check_use(warp, instruction, &instruction->guard, lanes,
                  (struct use){USE_CONDITION, "a condition"});

    /* A shuffle moves its marks when its lanes meet. */
    if (instruction_is_shuffle(instruction))
        return;

    lanes = guarded_lanes(warp, instruction, lanes);
    for (unsigned i = 0; i < instruction->source_count; i++)
        suspects |= marks_lanes(warp, &sources[i]) & lanes;

    if (suspects) {
        warp->block->steps += STEPS_PER_INSTRUCTION;
        check_uses(warp, instruction, lanes);
        suspects = pass_marks_on(warp, instruction, suspects);
    }
    clear_results(warp->frame, instruction, lanes, suspects);
}

void marks_follow(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    struct frame *frame = warp->frame;

    if (frame->marked_rows > 0)
        follow_marked(warp, instruction, lanes);

    if (warp->block->follows_overflows)
        overflow_check(warp, instruction, guarded_lanes(warp, instruction, lanes));
    else
        frame->has_marks = frame->marked_rows > 0;
}

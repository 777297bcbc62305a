#include "runner/emulator/explain/unset.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/emulator/machine/memory.h"

#define STEPS_PER_INSTRUCTION 6
#define STEPS_PER_LANE 3

/* A block's later loads of unwritten memory go unmarked. */
#define ORIGIN_LIMIT UINT16_MAX

uint32_t unset_lanes(const struct warp *warp, const struct operand *operand)
{
    if (!warp->frame->has_marks || !operand->type || operand->bank != BANK_REGISTERS)
        return 0;
    return warp->frame->marks[operand->row].lanes;
}

uint16_t unset_origin(const struct warp *warp, const struct operand *operand, unsigned lane)
{
    return unset_lanes(warp, operand) >> lane & 1 ? warp->frame->marks[operand->row].origins[lane]
                                                  : 0;
}

static void begin_marking(struct warp *warp)
{
    struct frame *frame = warp->frame;
    uint32_t rows = frame->function->row_count;

    if (!frame->marks)
        frame->marks = xcalloc(rows, sizeof *frame->marks);
    for (uint32_t i = 0; i < rows; i++)
        frame->marks[i].lanes = 0;

    frame->has_marks = true;
    warp->block->steps += rows;
}

void unset_mark(struct warp *warp, const struct operand *operand, unsigned lane, uint16_t origin)
{
    if (operand->bank != BANK_REGISTERS || (origin == 0 && !warp->frame->has_marks))
        return;
    if (!warp->frame->has_marks)
        begin_marking(warp);

    struct marks *marks = &warp->frame->marks[operand->row];
    marks->lanes = (marks->lanes & ~(1U << lane)) | (uint32_t)(origin != 0) << lane;
    marks->origins[lane] = origin;
}

static void advise(struct text *text, const struct launch *launch, const struct origin *origin)
{
    if (origin->overrun)
        text_add(text, " Check the index against the size of this __shared__ array, and the array "
                       "against the size of the block.");
    else if (space_of_address(origin->address) == SPACE_SHARED)
        text_add(text, " Shared memory starts with whatever was there before: write each element "
                       "that is read, those past the end of the data too, and call "
                       "__syncthreads() before other threads read it.");
    else if (region_find(launch->memory, origin->address, 1)->kind == REGION_SCRATCH)
        text_add(text, " cudaMalloc does not clear memory: set it first, with cudaMemset or a "
                       "kernel, or read only the part that was written.");
    else
        text_add(text, " An output does not start at zero: set it first, with cudaMemset or a "
                       "kernel, or sum in a local variable and store the result.");
}

/* `use` goes on from "its value ", and is NULL if the origin is itself the use. */
static void warn(struct block *block, enum note_kind kind, const struct origin *origin,
                 const char *use, uint32_t use_line)
{
    if (!warnings_have_room(&block->warnings, kind, origin->line))
        return;

    AUTO_TEXT struct text text = {0};
    text_add(&text, use ? "reads " : "atomically updates ");
    memory_describe(&text, block->launch, origin->address, origin->size, origin->overrun);
    text_add(&text,
             origin->overrun ? ", which is outside that array" : ", which nothing has written yet");
    if (use)
        text_format(&text, ", and the value goes into %s", use);
    if (use && use_line != 0 && use_line != origin->line)
        text_format(&text, " on line %u", use_line);
    text_add(&text, ".");
    advise(&text, block->launch, origin);

    report_warning(block, origin->thread, (struct note){kind, origin->line}, text_string(&text));
}

/* A part of a word is judged by the whole word, which is less likely to match by chance. */
static bool is_unwritten(const struct block *block, const struct view *view, uint32_t offset,
                         uint32_t size)
{
    uint32_t start = offset / 4 * 4;

    if (view->unset_word == 0 || start + 4 > view->size)
        return false;

    for (uint32_t at = start; at < offset + size; at += 4) {
        if (bytes_load(view->host + at, 4) != view->unset_word)
            return false;
    }
    return view->space != SPACE_SHARED || !shadow_find_write(&block->shadow, offset);
}

static struct origin origin_of(const struct warp *warp, const struct instruction *instruction,
                               unsigned lane, const struct view *view, uint32_t offset)
{
    return (struct origin){(view->space == SPACE_SHARED ? WINDOW_SHARED : view->base) + offset,
                           warp_line(warp, instruction), warp->index * WARP_SIZE + lane,
                           type_bytes(instruction->type)};
}

static uint16_t add_origin(struct origins *origins, struct origin origin)
{
    if (origins->count == ORIGIN_LIMIT)
        return 0;
    if (!origins->list)
        origins->list = xcalloc(ORIGIN_LIMIT + 1, sizeof *origins->list);

    origins->list[++origins->count] = origin;
    return origins->count;
}

static uint16_t origin_of_load(struct warp *warp, const struct instruction *instruction,
                               unsigned lane, const struct view *view, uint32_t offset)
{
    struct block *block = warp->block;
    uint32_t size = type_bytes(instruction->type);
    bool is_shared = view->space == SPACE_SHARED;
    bool is_overrun =
        is_shared && array_is_overrun(block->launch->program, instruction, offset, size);
    const struct word_write *write = is_shared ? shadow_find_write(&block->shadow, offset) : NULL;

    if (!is_overrun && write)
        return write->origin;
    if (!is_overrun && !is_unwritten(block, view, offset, size))
        return 0;

    struct origin origin = origin_of(warp, instruction, lane, view, offset);
    origin.overrun = is_overrun ? instruction->array : 0;
    return add_origin(&block->origins, origin);
}

void unset_check_load(struct warp *warp, const struct instruction *instruction,
                      const struct operand *destination, const struct view *view,
                      const uint32_t *offsets, uint32_t skip, uint32_t lanes)
{
    warp->block->steps += STEPS_PER_LANE * count_lanes(lanes);
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        uint16_t origin = origin_of_load(warp, instruction, lane, view, offsets[lane] + skip);

        if (origin != 0)
            unset_mark(warp, destination, lane, origin);
    }
}

void unset_check_atomic(struct warp *warp, const struct instruction *instruction, unsigned lane,
                        const struct view *view, uint32_t offset)
{
    if (instruction->operation == OP_EXCHANGE ||
        !is_unwritten(warp->block, view, offset, type_bytes(instruction->type)))
        return;

    struct origin origin = origin_of(warp, instruction, lane, view, offset);
    warn(warp->block, NOTE_UNINITIALIZED, &origin, NULL, 0);
}

static void warn_of_use(struct warp *warp, const struct instruction *instruction,
                        const struct operand *operand, uint32_t lanes, enum note_kind kind,
                        const char *use)
{
    uint32_t marked = unset_lanes(warp, operand) & lanes;

    if (marked)
        warn(warp->block, kind,
             &warp->block->origins.list[unset_origin(warp, operand, first_lane(marked))], use,
             warp_line(warp, instruction));
}

/* Scratch memory that is given the pattern itself still counts as unwritten, so that is no use. */
static void check_stored(struct warp *warp, const struct instruction *instruction,
                         const struct operand *value, uint32_t lanes)
{
    if (space_is_narrow(instruction->space))
        return;

    for (uint32_t rest = unset_lanes(warp, value) & lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        const struct region *region =
            region_find(warp->block->launch->memory, memory_address(warp, instruction, lane), 1);
        bool is_copy = operand_rows(warp, value)->lanes[lane] == POISON_WORD;

        warp->block->steps += 4 * STEPS_PER_LANE;
        if (region && !(region->kind == REGION_SCRATCH && is_copy))
            warn_of_use(warp, instruction, value, 1U << lane,
                        region->kind == REGION_SCRATCH ? NOTE_UNINITIALIZED_INTO_SCRATCH
                                                       : NOTE_UNINITIALIZED,
                        region->name);
    }
}

static void check_uses(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct operand *sources = instruction_sources(instruction);
    bool is_atomic = instruction->family == FAMILY_ATOMIC;

    if (!is_atomic && instruction->operation != OP_LOAD && instruction->operation != OP_STORE)
        return;

    warn_of_use(warp, instruction, &sources[0], lanes, NOTE_UNINITIALIZED, "an address");
    for (unsigned i = 1; i < instruction->source_count; i++) {
        if (is_atomic)
            warn_of_use(warp, instruction, &sources[i], lanes, NOTE_UNINITIALIZED, "an atomic");
        else
            check_stored(warp, instruction, &sources[i], lanes);
    }
}

/* Those that pick bits out of their sources may well pick only good ones. */
static bool passes_marks_on(const struct instruction *instruction)
{
    if (instruction->family == FAMILY_BITS)
        return instruction->operation == OP_MOVE ||
               (instruction->operation >= OP_SELECT && instruction->operation <= OP_LOGICAL_NOT) ||
               instruction->operation == OP_SHIFT_LEFT || instruction->operation == OP_SHIFT_RIGHT;
    if (instruction->family == FAMILY_COMPARE)
        return instruction->operation == OP_COMPARE;
    return instruction->family == FAMILY_INTEGER || instruction->family == FAMILY_REAL ||
           instruction->family == FAMILY_CONVERT;
}

/* Whether a sound source settles the result, whatever the others hold. */
static bool settles(const struct instruction *instruction, uint64_t value)
{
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
        found = unset_origin(warp, &sources[2], lane);
        return found ? found
                     : unset_origin(warp, &sources[!lane_read(warp, &sources[2], lane)], lane);
    }

    for (unsigned i = 0; i < instruction->source_count; i++) {
        uint16_t origin = unset_origin(warp, &sources[i], lane);

        if (origin == 0 && settles(instruction, lane_read(warp, &sources[i], lane)))
            return 0;
        found = found ? found : origin;
    }
    return found;
}

static void mark_results(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    uint32_t suspects = 0;

    for (unsigned i = 0; passes_marks_on(instruction) && i < instruction->source_count; i++)
        suspects |= unset_lanes(warp, &instruction_sources(instruction)[i]) & lanes;

    for (uint32_t rest = suspects; rest; rest &= rest - 1) {
        uint16_t origin = origin_of_result(warp, instruction, first_lane(rest));

        for (unsigned i = 0; i < instruction->destination_count; i++)
            unset_mark(warp, &instruction->operands[i], first_lane(rest), origin);
        warp->block->steps += 2 * STEPS_PER_LANE;
    }

    for (unsigned i = 0; i < instruction->destination_count; i++) {
        if (unset_lanes(warp, &instruction->operands[i]))
            warp->frame->marks[instruction->operands[i].row].lanes &= suspects | ~lanes;
    }
}

void unset_follow(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    warp->block->steps += STEPS_PER_INSTRUCTION;
    if (instruction->operation == OP_BRANCH)
        warn_of_use(warp, instruction, &instruction->guard, lanes, NOTE_UNINITIALIZED,
                    "a condition");

    /* A shuffle moves its marks when its lanes meet. */
    if (instruction_is_shuffle(instruction))
        return;

    lanes = guarded_lanes(warp, instruction, lanes);
    check_uses(warp, instruction, lanes);
    mark_results(warp, instruction, lanes);
}

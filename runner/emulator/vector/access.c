/* Loads and stores over a whole warp. The first lane's address picks a stretch of memory, all lanes
 * are checked against it at once, and any that lie elsewhere go round again. */
#include "runner/emulator/vector/vector.h"

#include "base/memory.h"
#include "runner/emulator/explain/unset.h"
#include "runner/emulator/races/global.h"
#include "runner/emulator/races/shadow.h"
#include "runner/emulator/vector/counting.h"

#define STEPS_PER_ROUND 5
#define STEPS_PER_CHECK 12
#define STEPS_PER_GATHER 14

/* Every lane but the first of each chunk. */
#define WITHIN_CHUNKS 0xfefefefeU

/* Sets the request's offsets and lanes, for those of `lanes` that may access the view. */
INLINE void check_lanes(const struct warp *warp, const struct instruction *instruction,
                        const struct view *view, uint32_t size, uint32_t first_offset,
                        uint32_t lanes, struct request *request)
{
    const struct operand *base = instruction_sources(instruction);
    const struct row *low = operand_rows(warp, base);
    const struct row *high = base->is_wide ? low + 1 : &zero_row;
    uint32_t high_matters = space_is_narrow(instruction->space) ? 0 : UINT32_MAX;
    uint64_t origin = view->base - memory_displacement(warp, instruction);
    uint32_t origin_low = (uint32_t)origin;
    uint32_t origin_high = origin >> 32;
    uint32_t last_offset = view->size - size;
    uint32_t allowed[WARP_SIZE];

    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t offset = low->lanes[lane] - origin_low;
        uint32_t beyond = high->lanes[lane] - origin_high - (low->lanes[lane] < origin_low);
        uint32_t stray = (beyond & high_matters) | ((offset ^ first_offset) & (size - 1));
        uint32_t fits =
            -(uint32_t)((stray == 0) & (offset <= last_offset)) & lane_select(lanes, lane);

        request->offsets[lane] = blend(fits, offset, first_offset);
        allowed[lane] = fits;
    }
    request->lanes = lanes_selected(allowed);
}

INLINE void find_pattern(struct request *request, uint32_t size)
{
    const chunk *offsets = (const chunk *)request->offsets;
    uint32_t repeats[WARP_SIZE];
    uint32_t follows[WARP_SIZE];

    for (int i = 0; i < WARP_SIZE / CHUNK_LANES; i++) {
        chunk before = offsets[i > 0 ? i - 1 : 0];
        chunk step =
            offsets[i] - __builtin_shufflevector(before, offsets[i], 7, 8, 9, 10, 11, 12, 13, 14);

        ((chunk *)repeats)[i] = (chunk)(step == 0);
        ((chunk *)follows)[i] = (chunk)(step == size);
    }
    request->repeating = lanes_selected(repeats) & ~1U;
    request->following = lanes_selected(follows) & ~1U;
}

static uint32_t find_strays(const struct program *program, const struct instruction *instruction,
                            const struct request *request, uint32_t size)
{
    uint32_t strays = 0;

    for (int lane = 0; lane < WARP_SIZE; lane++)
        strays |= (uint32_t)array_is_overrun(program, instruction, request->offsets[lane], size)
                  << lane;
    return strays & request->lanes;
}

/* Counts the passes, and looks for overruns and races. A read outside its array may be one that is
 * thrown away, so only a write is a fault. */
INLINE bool watch_shared(struct warp *warp, const struct instruction *instruction,
                         struct request *request, struct access access)
{
    const struct program *program = warp->block->launch->program;
    struct block *block = warp->block;
    uint32_t lowest = request->offsets[0];
    uint32_t highest = request->offsets[WARP_SIZE - 1];

    if (!is_consecutive(request)) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            lowest = request->offsets[lane] < lowest ? request->offsets[lane] : lowest;
            highest = request->offsets[lane] > highest ? request->offsets[lane] : highest;
        }
    }
    count_shared(warp, instruction, request, access.size, highest / 4 - lowest / 4 < WARP_SIZE);

    if (array_is_overrun(program, instruction, lowest, highest - lowest + access.size)) {
        request->strays = find_strays(program, instruction, request, access.size);
        block->steps += WARP_SIZE;
        if (access.writes)
            return memory_report(warp, instruction, first_lane(request->strays),
                                 request->view.base + request->offsets[first_lane(request->strays)],
                                 access);
    }

    struct accesses shared = {&request->view, request->offsets, request->lanes & ~request->strays,
                              access.size, shadow_granules(&block->shadow, lowest, highest)};
    if (access.writes)
        shadow_store(warp, instruction, &shared);
    else
        shadow_load(warp, instruction, &shared);
    return true;
}

static void note_runs(struct block *block, const struct request *request, struct access access)
{
    for (uint32_t starts = ~(request->repeating | request->following); starts;) {
        uint32_t start = request->offsets[first_lane(starts)];

        starts &= starts - 1;
        uint32_t last = request->offsets[starts ? first_lane(starts) - 1 : WARP_SIZE - 1];
        memory_note(block, &request->view, start, last - start + access.size, access.writes);
    }
}

static bool watch_global(struct warp *warp, const struct instruction *instruction,
                         const struct request *request, struct access access)
{
    struct accesses accesses = {&request->view, request->offsets, request->lanes, access.size};

    if (warp->block->journal)
        note_runs(warp->block, request, access);
    if (access.writes)
        return global_store(warp, instruction, &accesses);

    global_load(warp, instruction, &accesses);
    return true;
}

/* A volatile, acquiring or releasing access, once it has been checked for races. */
static bool signal_or_poll(struct warp *warp, const struct instruction *instruction,
                           const struct request *request, bool writes)
{
    const struct view *view = &request->view;
    unsigned lane = first_lane(request->lanes);

    warp->turn_used += writes ? 0 : TURN_PER_POLL;
    if (view->space == SPACE_SHARED)
        shadow_synchronize(warp, !writes && instruction_acquires(instruction), writes);
    if (writes || view->space != SPACE_GLOBAL)
        return true;
    return memory_poll(warp, instruction, lane, view->base + request->offsets[lane]);
}

INLINE void request_one(struct request *request, uint32_t lane_bit, uint32_t offset)
{
    for (int lane = 0; lane < WARP_SIZE; lane++)
        request->offsets[lane] = offset;

    request->lanes = lane_bit;
    request->repeating = ALL_LANES - 1;
    request->following = 0;
}

/* Counts what the request costs, and does all that must come before its bytes move. */
INLINE bool watch(struct warp *warp, const struct instruction *instruction, struct request *request,
                  struct access access)
{
    struct block *block = warp->block;
    const struct view *view = &request->view;

    if (view->space == SPACE_GLOBAL && access.space != SPACE_CONST) {
        count_global(warp, instruction, request, access);
    } else if (view->space == SPACE_SHARED) {
        if (!watch_shared(warp, instruction, request, access))
            return false;
    } else if (view->space == SPACE_LOCAL) {
        block->sites[instruction->site].passes += access.size > 4 ? access.size / 4 : 1;
    } else if (!is_uniform(request)) {
        block->sites[instruction->site].passes += count_lanes(~request->repeating);
    }

    /* Another core may be writing what this waits for. */
    if (instruction->flags & FLAG_POLLS && !access.writes && view->space == SPACE_GLOBAL &&
        !block_require_order(block))
        return false;

    if (access.writes && view->space != SPACE_LOCAL)
        block->idle_polls = 0;
    if (view->is_writable && view->space == SPACE_GLOBAL &&
        !watch_global(warp, instruction, request, access))
        return false;
    return !(instruction->flags & FLAG_POLLS) ||
           signal_or_poll(warp, instruction, request, access.writes);
}

/* Makes a request of the first of the lanes, and of all the others that lie with it. */
INLINE bool prepare(struct warp *warp, const struct instruction *instruction, struct access access,
                    uint32_t lanes, struct request *request)
{
    uint64_t address = memory_address(warp, instruction, first_lane(lanes));
    struct view *view = &request->view;

    memory_find_view(warp, instruction, access.space, address, view);

    /* nvcc may widen neighbouring loads into a vector whose last element is never used. */
    if (view->space == SPACE_SHARED && !access.writes && instruction->destination_count > 1)
        view->size = round_up(view->size, VECTOR_BYTES);

    if (!view_allows(view, address, access)) {
        memory_report(warp, instruction, first_lane(lanes), address, access);
        return false;
    }

    request->strays = 0;
    if ((lanes & (lanes - 1)) == 0) {
        request_one(request, lanes, address - view->base + first_lane(lanes) * view->lane_stride);
    } else {
        check_lanes(warp, instruction, view, access.size, address - view->base, lanes, request);
        for (int lane = 0; view->space == SPACE_LOCAL && lane < WARP_SIZE; lane++)
            request->offsets[lane] += lane * view->lane_stride;
        find_pattern(request, access.size);
        warp->block->steps += STEPS_PER_CHECK;
    }

    warp->block->steps += STEPS_PER_ROUND;
    return watch(warp, instruction, request, access);
}

INLINE void gather(struct warp *warp, const struct request *request, uint32_t skip, uint32_t size,
                   uint32_t *values)
{
    const unsigned char *host = request->view.host + skip;

    if ((request->repeating & WITHIN_CHUNKS) == WITHIN_CHUNKS) {
        for (int lane = 0; lane < WARP_SIZE; lane += CHUNK_LANES)
            *(chunk *)&values[lane] =
                (chunk){0} + (uint32_t)bytes_load(host + request->offsets[lane], 4);
    } else if ((request->following & WITHIN_CHUNKS) == WITHIN_CHUNKS && size == 4) {
        for (int lane = 0; lane < WARP_SIZE; lane += CHUNK_LANES)
            *(chunk *)&values[lane] = *(const chunk *)(host + request->offsets[lane]);
    } else {
        for (int lane = 0; lane < WARP_SIZE; lane++)
            memcpy(&values[lane], host + request->offsets[lane], 4);
        warp->block->steps += STEPS_PER_GATHER;
    }
}

INLINE void scatter(struct warp *warp, const struct request *request, uint32_t skip, uint32_t size,
                    const struct row *values)
{
    unsigned char *host = request->view.host + skip;

    if (is_consecutive(request) && size == 4) {
        copy_row(host + request->offsets[0], values);
        return;
    }
    if (is_uniform(request)) {
        memcpy(host + request->offsets[0], &values->lanes[first_lane(request->lanes)], 4);
        return;
    }

    for (uint32_t rest = request->lanes; rest; rest &= rest - 1)
        memcpy(host + request->offsets[first_lane(rest)], &values->lanes[first_lane(rest)], 4);
    warp->block->steps += count_lanes(request->lanes);
}

/* Elements of 8 or 16 bits, and registers that are wider than their element, go lane by lane. */
static void move_lanes(struct warp *warp, const struct request *request, uint32_t skip,
                       const struct operand *operand, bool writes)
{
    uint32_t size = type_bytes(operand->type);

    for (uint32_t rest = request->lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        unsigned char *bytes = request->view.host + request->offsets[lane] + skip;

        if (writes)
            bytes_store(bytes, size, lane_read(warp, operand, lane));
        else
            lane_write(warp, operand, lane, bytes_load(bytes, size));
    }
    warp->block->steps += 3 * count_lanes(request->lanes);
}

/* The lanes of a load that may have got what nobody wrote, given the first word of each. */
INLINE uint32_t find_suspects(const struct warp *warp, const struct request *request,
                              const uint32_t *values)
{
    uint32_t matches[WARP_SIZE];

    if (request->view.space == SPACE_SHARED && warp->block->shadow.holds_origins)
        return request->lanes;

    for (int lane = 0; lane < WARP_SIZE; lane++)
        matches[lane] = -(uint32_t)(values[lane] == request->view.unset_word);
    return (lanes_selected(matches) & request->lanes) | request->strays;
}

INLINE void move_element(struct warp *warp, const struct instruction *instruction,
                         const struct request *request, struct access access, uint32_t skip,
                         uint32_t size, const struct operand *operand)
{
    struct row *rows = operand_rows(warp, operand);
    bool may_be_unset = !access.writes && request->view.unset_word != 0;
    uint32_t suspects = 0;

    if (request->view.space == SPACE_LOCAL)
        unset_follow_local(warp, instruction, operand,
                           &(struct accesses){&request->view, request->offsets, request->lanes},
                           skip);

    if (size < 4 || (!access.writes && operand->is_wide && size == 4)) {
        move_lanes(warp, request, skip, operand, access.writes);
        if (may_be_unset)
            unset_check_load(warp, instruction, operand,
                             &(struct accesses){&request->view, request->offsets, request->lanes},
                             skip);
        return;
    }

    for (uint32_t word = 0; word < size / 4; word++) {
        uint32_t values[WARP_SIZE];

        if (access.writes) {
            scatter(warp, request, skip + 4 * word, access.size, &rows[word]);
        } else {
            gather(warp, request, skip + 4 * word, access.size, values);
            commit(&rows[word], values, request->lanes);
            if (may_be_unset && word == 0)
                suspects = find_suspects(warp, request, values);
        }
    }

    if (suspects)
        unset_check_load(warp, instruction, operand,
                         &(struct accesses){&request->view, request->offsets, suspects}, skip);
}

/* Moves the request's elements once more, as the launch's variation has it: a load may get stale
 * values, and of lanes that store to one place, the one from the other end may win. */
static void vary(struct warp *warp, const struct instruction *instruction,
                 const struct request *request, struct access access)
{
    struct block *block = warp->block;
    uint32_t size = type_bytes(instruction->type);
    bool is_reversed = access.writes && block->launch->variation == VARIATION_REVERSED;
    uint32_t lanes = is_reversed ? request->lanes : block->stale.lanes;

    for (unsigned i = 0; lanes && i < WARP_SIZE; i++) {
        unsigned lane = is_uniform(request) ? i : WARP_SIZE - 1 - i;

        for (uint32_t skip = 0; lanes >> lane & 1 && skip < access.size; skip += size) {
            const struct operand *element = &instruction->operands[access.writes + skip / size];

            if (access.writes)
                bytes_store(request->view.host + request->offsets[lane] + skip, size,
                            lane_read(warp, element, lane));
            else
                lane_write(warp, element, lane, bytes_load(block->stale.bytes[lane] + skip, size));
        }
    }
    block->stale.lanes = 0;
}

/* Moves `count` elements of `size` bytes for each lane. */
INLINE bool transfer(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                     bool writes, uint32_t size, uint32_t count)
{
    struct access access = {instruction->space, size * count, writes};
    const struct operand *elements = instruction->operands + writes;
    struct request request;

    do {
        if (!prepare(warp, instruction, access, lanes, &request))
            return false;

        /* With stale reads, the check may have let a store be lost. */
        bool is_done = writes && warp->block->launch->variation == VARIATION_STALE_READS &&
                       view_is_shadowed(warp->block, &request.view);
        for (uint32_t i = 0; i < count && !is_done; i++)
            move_element(warp, instruction, &request, access, i * size, size, &elements[i]);
        if (warp->block->launch->variation != VARIATION_NONE)
            vary(warp, instruction, &request, access);
        lanes &= ~request.lanes;
    } while (lanes);
    return true;
}

static bool load_word(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    return transfer(warp, instruction, lanes, false, 4, 1);
}

static bool store_word(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    return transfer(warp, instruction, lanes, true, 4, 1);
}

static bool load_any(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    return transfer(warp, instruction, lanes, false, type_bytes(instruction->type),
                    instruction->destination_count);
}

static bool store_any(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    return transfer(warp, instruction, lanes, true, type_bytes(instruction->type),
                    instruction->source_count - 1);
}

/* A parameter by name: every kernel starts with these. */
static bool load_parameter(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    struct access access = {SPACE_PARAM, type_bytes(instruction->type)};
    const unsigned char *bytes = memory_resolve(warp, instruction, first_lane(lanes),
                                                memory_address(warp, instruction, 0), access);

    if (!bytes)
        return false;

    for (uint32_t word = 0; word < access.size / 4; word++) {
        uint32_t value = bytes_load(bytes + 4 * word, 4);
        uint32_t values[WARP_SIZE];

        for (int lane = 0; lane < WARP_SIZE; lane++)
            values[lane] = value;
        commit(operand_rows(warp, instruction->operands) + word, values, lanes);
    }
    return true;
}

struct binding VECTOR_NAME(vector_bind_access)(const struct instruction *instruction)
{
    uint32_t count = instruction->destination_count + instruction->source_count - 1;
    uint32_t size = type_bytes(instruction->type);

    if (instruction->operation == OP_STORE)
        return (struct binding){count == 1 && size == 4 ? store_word : store_any, 3 * count};

    if (instruction->space == SPACE_PARAM && count == 1 &&
        instruction_sources(instruction)->bank == BANK_CONSTANTS &&
        size == (instruction->operands->is_wide ? 8 : 4))
        return (struct binding){load_parameter, 8};
    return (struct binding){count == 1 && size == 4 ? load_word : load_any, 3 * count};
}

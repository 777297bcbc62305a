/* Loads and stores over a whole warp. The first lane's address picks a stretch of memory, all lanes
 * are checked against it at once, and any that lie elsewhere go round again. */
#include "runner/emulator/vector/vector.h"

#include "runner/emulator/machine/memory.h"
#include "runner/emulator/vector/lanes.h"

#define STEPS_PER_ROUND 14
#define STEPS_PER_GATHER 14
#define STEPS_PER_SECTOR 3

/* Some lanes' accesses to one stretch of memory. */
struct request {
    uint32_t offsets[WARP_SIZE]; /* lanes that are not part of it repeat the first that is */
    unsigned char *host;
    uint32_t lanes;
    bool is_uniform;     /* every offset is the same */
    bool is_consecutive; /* all 32 lanes, each one access on from the last */
};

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
    uint32_t allowed = 0;

    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t offset = low->lanes[lane] - origin_low;
        uint32_t beyond = high->lanes[lane] - origin_high - (low->lanes[lane] < origin_low);
        uint32_t stray = (beyond & high_matters) | ((offset ^ first_offset) & (size - 1));
        uint32_t fits =
            -(uint32_t)((stray == 0) & (offset <= last_offset)) & lane_select(lanes, lane);

        request->offsets[lane] = blend(fits, offset, first_offset);
        allowed |= fits & lane_bits[lane];
    }
    request->lanes = allowed;
}

INLINE void find_pattern(struct request *request, uint32_t size)
{
    uint32_t first = request->offsets[0];
    uint32_t off_uniform = 0;
    uint32_t off_consecutive = 0;

    for (int lane = 0; lane < WARP_SIZE; lane++) {
        off_uniform |= request->offsets[lane] ^ first;
        off_consecutive |= request->offsets[lane] ^ (first + lane * size);
    }
    request->is_uniform = off_uniform == 0;
    request->is_consecutive = off_consecutive == 0 && request->lanes == ALL_LANES;
}

/* The first lane, and each whose offset is in another unit of 2^shift bytes than its neighbour's.
 */
INLINE uint32_t lanes_that_move(const struct request *request, unsigned shift)
{
    uint32_t previous[WARP_SIZE + 1];
    uint32_t moved = 1;

    previous[0] = request->offsets[0];
    memcpy(previous + 1, request->offsets, sizeof request->offsets);
    for (int lane = 0; lane < WARP_SIZE; lane++)
        moved |=
            -(uint32_t)((request->offsets[lane] ^ previous[lane]) >> shift != 0) & lane_bits[lane];
    return moved;
}

INLINE void count_global(struct warp *warp, const struct request *request, uint64_t base,
                         struct access access)
{
    uint32_t moved = request->is_uniform ? 1 : lanes_that_move(request, 5);
    uint64_t wavefronts = warp->block->usage.wavefronts;

    traffic_begin_request(warp);
    for (uint32_t rest = moved; rest; rest &= rest - 1) {
        traffic_touch_sector(warp, base + request->offsets[first_lane(rest)], access.writes);
        warp->block->steps += STEPS_PER_SECTOR;
    }
    warp->latency += warp->block->usage.wavefronts - wavefronts - 1;
}

INLINE void count_shared(struct warp *warp, const struct request *request, uint32_t size)
{
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;

    if (request->is_consecutive) {
        warp->block->usage.wavefronts += size > 4 ? size / 4 : 1;
        return;
    }

    for (int lane = 0; lane < WARP_SIZE; lane++) {
        lowest = request->offsets[lane] < lowest ? request->offsets[lane] : lowest;
        highest = request->offsets[lane] > highest ? request->offsets[lane] : highest;
    }
    if (highest / 4 - lowest / 4 < WARP_SIZE)
        warp->block->usage.wavefronts++;
    else
        traffic_count_banks(warp, request->offsets, lanes_that_move(request, 2), size);
}

/* Makes a request of the first of the lanes, and of all the others that lie with it. */
INLINE bool prepare(struct warp *warp, const struct instruction *instruction, struct access access,
                    uint32_t lanes, struct request *request)
{
    uint64_t address = memory_address(warp, instruction, first_lane(lanes));
    struct view view = memory_view(warp, instruction, access.space, address);

    if (!view_allows(&view, address, access)) {
        memory_report(warp, instruction, first_lane(lanes), address, access);
        return false;
    }

    request->host = view.host;
    check_lanes(warp, instruction, &view, access.size, address - view.base, lanes, request);
    if (view.space == SPACE_LOCAL) {
        for (int lane = 0; lane < WARP_SIZE; lane++)
            request->offsets[lane] += lane * view.lane_stride;
    }
    find_pattern(request, access.size);

    warp->block->steps += STEPS_PER_ROUND;
    if (view.space == SPACE_GLOBAL && access.space != SPACE_CONST)
        count_global(warp, request, view.base, access);
    else if (view.space == SPACE_SHARED)
        count_shared(warp, request, access.size);
    else if (view.space == SPACE_LOCAL)
        warp->block->usage.wavefronts += access.size > 4 ? access.size / 4 : 1;
    else if (!request->is_uniform)
        warp->block->usage.issue += count_lanes(lanes_that_move(request, 2));
    return true;
}

INLINE void gather(struct warp *warp, const struct request *request, uint32_t skip, uint32_t size,
                   uint32_t *values)
{
    const unsigned char *host = request->host + skip;

    if (request->is_uniform) {
        uint32_t value = bytes_load(host + request->offsets[0], 4);

        for (int lane = 0; lane < WARP_SIZE; lane++)
            values[lane] = value;
    } else if (request->is_consecutive && size == 4) {
        memcpy(values, host + request->offsets[0], sizeof(struct row));
    } else {
        for (int lane = 0; lane < WARP_SIZE; lane++)
            memcpy(&values[lane], host + request->offsets[lane], 4);
        warp->block->steps += STEPS_PER_GATHER;
    }
}

INLINE void scatter(struct warp *warp, const struct request *request, uint32_t skip, uint32_t size,
                    const struct row *values)
{
    unsigned char *host = request->host + skip;

    if (request->is_consecutive && size == 4) {
        memcpy(host + request->offsets[0], values, sizeof *values);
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
        unsigned char *bytes = request->host + request->offsets[lane] + skip;

        if (writes)
            bytes_store(bytes, size, lane_read(warp, operand, lane));
        else
            lane_write(warp, operand, lane, bytes_load(bytes, size));
    }
    warp->block->steps += 3 * count_lanes(request->lanes);
}

INLINE void move_element(struct warp *warp, const struct request *request, struct access access,
                         uint32_t skip, uint32_t size, const struct operand *operand)
{
    struct row *rows = operand_rows(warp, operand);

    if (size < 4 || (!access.writes && operand->is_wide && size == 4)) {
        move_lanes(warp, request, skip, operand, access.writes);
        return;
    }

    for (uint32_t word = 0; word < size / 4; word++) {
        uint32_t values[WARP_SIZE];

        if (access.writes) {
            scatter(warp, request, skip + 4 * word, access.size, &rows[word]);
        } else {
            gather(warp, request, skip + 4 * word, access.size, values);
            commit(&rows[word], values, request->lanes);
        }
    }
}

/* Moves `count` elements of `size` bytes for each lane. */
INLINE bool transfer(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                     bool writes, uint32_t size, uint32_t count)
{
    struct access access = {instruction->space, size * count, writes};
    const struct operand *elements = instruction->operands + writes;
    struct request request;

    if (!writes && instruction->flags & FLAG_POLLS)
        warp->turn_used += TURN_PER_POLL;

    do {
        if (!prepare(warp, instruction, access, lanes, &request))
            return false;

        for (uint32_t i = 0; i < count; i++)
            move_element(warp, &request, access, i * size, size, &elements[i]);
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

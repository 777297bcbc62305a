/* cp.async, which copies at once, and mbarrier objects. */
#include "runner/emulator/machine/memory.h"
#include "runner/emulator/operations/operations.h"

#define STEPS_PER_LANE 25

/* How the emulator fills an mbarrier's 64 opaque bits. */
struct mbarrier {
    uint32_t phase;
    uint16_t expected;
    uint16_t pending;
};

static uint32_t bytes_to_read(const struct warp *warp, const struct instruction *instruction,
                              unsigned lane, uint32_t size)
{
    if (instruction->source_count < 4)
        return size;

    const struct operand *limit = &instruction_sources(instruction)[3];
    uint64_t value = lane_read(warp, limit, lane);
    if (limit->type == TYPE_PRED)
        return value ? 0 : size;
    return value < size ? value : size;
}

/* `sources` gains the lane's global address, if it reads any. */
static bool copy_lane(struct warp *warp, const struct instruction *instruction, unsigned lane,
                      uint32_t size, struct lane_addresses *sources)
{
    uint32_t count = bytes_to_read(warp, instruction, lane, size);
    uint32_t offset = memory_address(warp, instruction, lane);
    uint64_t address =
        lane_read(warp, &instruction_sources(instruction)[1], lane) + instruction->source_offset;
    unsigned char values[VECTOR_BYTES] = {0};

    if (!memory_resolve(warp, instruction, lane, offset,
                        (struct access){SPACE_SHARED, size, .writes = true}))
        return false;

    if (count > 0) {
        /* A short copy is aligned like a whole one, but only what it reads must be there. */
        struct view view = memory_view(warp, instruction, SPACE_GLOBAL, address);

        if (address % size != 0 || count > view.size || address - view.base > view.size - count)
            return memory_report(warp, instruction, lane, address,
                                 (struct access){SPACE_GLOBAL, size});

        memory_note(warp->block, &view, address - view.base, count, false);
        memcpy(values, view.host + (address - view.base), count);
        traffic_touch(warp, address, count, false);
        sources->list[sources->count++] = address;
    }

    shadow_write_lane(warp, instruction, lane, offset, size, values);
    memcpy(warp->block->shared + offset, values, size);
    return true;
}

static bool copy(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    uint32_t size = lane_read(warp, &instruction_sources(instruction)[2], first_lane(lanes));
    struct lane_addresses sources = {0};

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        if (!copy_lane(warp, instruction, first_lane(rest), size, &sources))
            return false;
    }
    traffic_profile_lanes(warp, instruction, &sources, size);
    return true;
}

static void arrive(struct mbarrier *barrier, uint16_t count)
{
    barrier->pending -= count;
    if (barrier->pending == 0) {
        barrier->phase++;
        barrier->pending = barrier->expected;
    }
}

static bool use_mbarrier(struct warp *warp, const struct instruction *instruction, unsigned lane)
{
    unsigned char *bytes =
        memory_resolve(warp, instruction, lane, memory_address(warp, instruction, lane),
                       (struct access){instruction->space, sizeof(struct mbarrier), true});
    uint64_t value = instruction->source_count > 1
                         ? lane_read(warp, &instruction_sources(instruction)[1], lane)
                         : 1;
    struct mbarrier barrier;

    if (!bytes)
        return false;
    memcpy(&barrier, bytes, sizeof barrier);

    /* An arrival's token. mbarrier.pending_count takes its low word. */
    uint64_t result = (uint64_t)barrier.phase << 32 | barrier.pending;
    if (instruction->operation == OP_MBARRIER_INIT) {
        barrier = (struct mbarrier){0, value, value};
    } else if (instruction->operation == OP_MBARRIER_TEST) {
        result = barrier.phase != value >> 32;
    } else if (instruction->operation == OP_MBARRIER_TEST_PARITY) {
        result = (barrier.phase ^ value) & 1;
    } else {
        barrier.expected -= instruction->operation == OP_MBARRIER_DROP ? value : 0;
        arrive(&barrier, value);
    }

    memcpy(bytes, &barrier, sizeof barrier);
    if (instruction->destination_count > 0)
        lane_write(warp, instruction->operands, lane, result);
    return true;
}

bool async_run(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    bool is_test = instruction->operation == OP_MBARRIER_TEST ||
                   instruction->operation == OP_MBARRIER_TEST_PARITY;

    traffic_begin_request(warp);
    warp->block->steps += STEPS_PER_LANE * count_lanes(lanes);
    if (instruction->operation == OP_COPY_ASYNC)
        return copy(warp, instruction, lanes);

    warp->turn_used += TURN_PER_POLL;
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        if (!use_mbarrier(warp, instruction, first_lane(rest)))
            return false;
    }
    shadow_synchronize(warp, SPACE_SHARED, is_test, !is_test);
    return true;
}

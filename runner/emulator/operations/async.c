/* mbarrier objects, and the way in to cp.async. */
#include "runner/emulator/operations/copy.h"
#include "runner/emulator/operations/memory.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/races/shadow.h"

#define STEPS_PER_LANE 25

/* How the emulator fills an mbarrier's 64 opaque bits. */
struct mbarrier {
    uint32_t phase;
    uint16_t expected;
    uint16_t pending;
};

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

    traffic_begin_request(warp, instruction);
    warp->block->steps += STEPS_PER_LANE * count_lanes(lanes);
    if (instruction->operation == OP_COPY_ASYNC)
        return copy_begin(warp, instruction, lanes);
    if (instruction->operation == OP_COPY_ARRIVE_COUNTED)
        copy_end_all(warp, lanes);

    warp->turn_used += TURN_PER_POLL;
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        if (!use_mbarrier(warp, instruction, first_lane(rest)))
            return false;
    }
    shadow_synchronize(warp, is_test, !is_test);
    return true;
}

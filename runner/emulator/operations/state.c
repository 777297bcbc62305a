/* Instructions that read the machine's state: special registers, addresses and the active mask. */
#include "runner/emulator/operations/copy.h"
#include "runner/emulator/operations/memory.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/races/shadow.h"

#define STEPS_PER_LANE 5

static uint64_t special_of_lane(const struct warp *warp, enum special special, unsigned lane)
{
    uint32_t self = 1U << lane;

    if (special < SPECIAL_BLOCK_SIZE)
        return warp->block->launch->thread_indexes[warp->index][special].lanes[lane];

    switch (special) {
    case SPECIAL_LANE:
        return lane;
    case SPECIAL_LANES_EQUAL:
        return self;
    case SPECIAL_LANES_BELOW:
        return self - 1;
    case SPECIAL_LANES_UP_TO:
        return self | (self - 1);
    case SPECIAL_LANES_ABOVE:
        return ~(self | (self - 1));
    case SPECIAL_LANES_FROM:
        return ~(self - 1);
    default:
        return special_of_warp(warp, special);
    }
}

uint64_t special_of_warp(const struct warp *warp, enum special special)
{
    const struct block *block = warp->block;
    const struct launch *launch = block->launch;

    if (special >= SPECIAL_BLOCK_SIZE && special < SPECIAL_BLOCK)
        return launch->shape.block[special - SPECIAL_BLOCK_SIZE];
    if (special >= SPECIAL_BLOCK && special < SPECIAL_GRID_SIZE)
        return block->index[special - SPECIAL_BLOCK];
    if (special >= SPECIAL_GRID_SIZE && special < SPECIAL_LANE)
        return launch->shape.grid[special - SPECIAL_GRID_SIZE];

    switch (special) {
    case SPECIAL_WARP:
        return warp->index;
    case SPECIAL_WARP_COUNT:
        return modelled_card.limits.threads / WARP_SIZE;
    case SPECIAL_MULTIPROCESSOR:
        return block->turn % modelled_card.multiprocessors;
    case SPECIAL_MULTIPROCESSOR_COUNT:
        return modelled_card.multiprocessors;
    case SPECIAL_CLOCK:
        return warp->time.cycles;
    case SPECIAL_NANOSECONDS:
        return warp->time.cycles * 1000 / (uint64_t)modelled_card.clock_mhz;
    case SPECIAL_DYNAMIC_SHARED:
        return launch->shape.dynamic_shared_bytes;
    case SPECIAL_TOTAL_SHARED:
        return launch->shared_bytes;
    default:
        return 0;
    }
}

static uint64_t read_state(const struct warp *warp, const struct instruction *instruction,
                           unsigned lane, uint32_t lanes)
{
    const struct operand *source = instruction_sources(instruction);

    switch (instruction->operation) {
    case OP_SPECIAL:
        return special_of_lane(warp, instruction->target, lane);
    case OP_ADDRESS:
        return lane_read(warp, source, lane) + memory_displacement(warp, instruction);
    case OP_IS_SPACE:
        return space_of_address(lane_read(warp, source, lane)) == instruction->space;
    default:
        return lanes;
    }
}

/* Fences, and the instructions that wait for asynchronous copies. */
static void put_in_order(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    switch (instruction->operation) {
    case OP_FENCE:
        ordering_fence(&warp->block->ordering, warp->index, scope_of(instruction));
        warp->block->steps += warp->block->launch->warp_count;
        break;
    case OP_COPY_COMMIT:
        copy_commit(warp, lanes);
        break;
    case OP_COPY_WAIT:
        copy_wait(warp, lanes, lane_read(warp, instruction_sources(instruction), 0));
        break;
    case OP_COPY_WAIT_ALL:
        copy_commit(warp, lanes);
        copy_end_all(warp, lanes);
        break;
    case OP_COPY_ARRIVE:
        copy_end_all(warp, lanes);
        shadow_synchronize(warp, false, true);
        break;
    default:
        break;
    }
}

bool state_run(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    put_in_order(warp, instruction, lanes);
    if (instruction->operation == OP_SLEEP) {
        uint64_t nanoseconds = lane_read(warp, instruction_sources(instruction), first_lane(lanes));

        /* A GPU sleeps for a millisecond at most. */
        uint64_t cycles = (nanoseconds < 1000000 ? nanoseconds : 1000000) *
                          (uint64_t)modelled_card.clock_mhz / 1000;

        warp->time.cycles += cycles;
        warp->time.parts[instruction->part].cycles += cycles;
        warp->turn_used += TURN_LENGTH;
    }
    if (instruction->destination_count == 0)
        return true;

    for (uint32_t rest = lanes; rest; rest &= rest - 1)
        lane_write(warp, instruction->operands, first_lane(rest),
                   read_state(warp, instruction, first_lane(rest), lanes));

    warp->block->steps += STEPS_PER_LANE * count_lanes(lanes);
    return true;
}

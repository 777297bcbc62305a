/* atom and red. Lanes take their turns in order. */
#include "runner/emulator/explain/unset.h"
#include "runner/emulator/operations/memory.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/operations/real.h"
#include "runner/emulator/races/global.h"
#include "runner/emulator/races/shadow.h"

#define STEPS_PER_LANE 28

static uint64_t add_reals(const struct instruction *instruction, uint64_t old, uint64_t value,
                          unsigned flags)
{
    enum type element = real_element(instruction->type);
    uint64_t sum = 0;

    for (unsigned shift = 0; shift < type_bits(instruction->type); shift += type_bits(element)) {
        double total =
            real_unpack(element, old >> shift, flags) + real_unpack(element, value >> shift, flags);

        sum |= real_pack(element, total, ROUND_NEAREST, flags) << shift;
    }
    return sum;
}

uint64_t atomic_combine(const struct instruction *instruction, uint64_t old, uint64_t value)
{
    bool is_less = type_is_signed(instruction->type) ? (int64_t)old < (int64_t)value : old < value;

    switch (instruction->operation) {
    case OP_ADD:
        return old + value;
    case OP_MINIMUM:
        return is_less ? old : value;
    case OP_MAXIMUM:
        return is_less ? value : old;
    case OP_INCREMENT:
        return is_less ? old + 1 : 0;
    case OP_DECREMENT:
        return old == 0 || old > value ? value : old - 1;
    case OP_AND:
        return old & value;
    case OP_OR:
        return old | value;
    case OP_XOR:
        return old ^ value;
    default:
        return value;
    }
}

static uint64_t new_value(const struct warp *warp, const struct instruction *instruction,
                          unsigned lane, uint64_t old, bool is_global)
{
    const struct operand *sources = instruction_sources(instruction);
    uint64_t value = lane_read(warp, &sources[1], lane);

    if (instruction->operation == OP_COMPARE_AND_SWAP)
        return old == value ? lane_read(warp, &sources[2], lane) : old;

    /* Global memory adds floats itself, and has no subnormals. */
    if (type_is_real(instruction->type))
        return add_reals(instruction, old, value,
                         is_global && instruction->type == TYPE_F32 ? FLAG_FTZ : 0);
    return atomic_combine(instruction, old, value);
}

/* ptxas combines a warp's updates of one integer. Otherwise the lanes that go to one address take
 * turns, and those of a sector that go to different addresses are served together. */
static void count_turns(struct warp *warp, const struct instruction *instruction,
                        const struct lane_addresses *addresses)
{
    struct site *site = &warp->block->sites[instruction->site];
    struct traffic *traffic = &warp->block->traffic;
    bool combines = !type_is_real(instruction->type) && instruction->operation < OP_INCREMENT;
    uint8_t repeats[WARP_SIZE] = {0};

    for (uint32_t i = 1; combines && i < addresses->count; i++)
        combines = addresses->list[i] == addresses->list[0];

    for (uint32_t i = 0; i < addresses->count && (i == 0 || !combines); i++) {
        uint64_t address = addresses->list[i];
        int turns_so_far = 0;

        for (uint32_t j = 0; j < i; j++) {
            repeats[i] += addresses->list[j] == address;
            if (addresses->list[j] / SECTOR_BYTES == address / SECTOR_BYTES &&
                repeats[j] >= turns_so_far)
                turns_so_far = repeats[j] + 1;
        }
        if (repeats[i] < turns_so_far)
            continue;
        traffic->bank_turns[traffic_hash(address / L2_BANK_BYTES, ATOMIC_BUCKET_BITS)]++;
        traffic->real_turns[traffic_hash(address / SECTOR_BYTES, ATOMIC_BUCKET_BITS)] +=
            type_is_real(instruction->type);
        site->l2_sectors++;
    }

    site->passes += addresses->count > 0;
    warp->loads.misses |= addresses->count > 0 && instruction->round != 0;
}

/* An atomic can act as if it had come earlier only if it would have changed nothing then either. */
static uint64_t take_stale(struct warp *warp, const struct instruction *instruction, unsigned lane,
                           uint64_t old, bool is_global)
{
    struct stale_values *stale = &warp->block->stale;
    enum type type = instruction->type;
    uint64_t older = type_extend(type, bytes_load(stale->bytes[lane], type_bytes(type)));

    stale->lanes = 0;
    return type_extend(type, new_value(warp, instruction, lane, older, is_global)) == older ? older
                                                                                            : old;
}

/* Lanes that go to one bank take turns, but for those that add 1 to one word: they are counted. */
static uint32_t count_shared_turns(const struct warp *warp, const struct instruction *instruction,
                                   const struct lane_addresses *addresses)
{
    const struct operand *amount = instruction_sources(instruction) + 1;
    bool counts = instruction->operation == OP_ADD && amount->bank == BANK_CONSTANTS &&
                  !type_is_real(instruction->type) && lane_read(warp, amount, 0) == 1;
    uint8_t turns[WARP_SIZE] = {0};
    uint32_t most = 0;

    for (uint32_t i = 0; i < addresses->count; i++) {
        uint8_t *of_bank = &turns[addresses->list[i] / 4 % WARP_SIZE];
        uint32_t same = counts && *of_bank ? 0 : i;

        while (same < i && addresses->list[same] != addresses->list[i])
            same++;
        if (same == i && ++*of_bank > most)
            most++;
    }
    return most;
}

static bool update_lane(struct warp *warp, const struct instruction *instruction, unsigned lane,
                        const struct view *view, uint32_t offset)
{
    uint32_t size = type_bytes(instruction->type);
    unsigned char *bytes = view->host + offset + (size_t)lane * view->lane_stride;
    bool is_global = view->space == SPACE_GLOBAL;

    if (is_global && !block_require_order(warp->block))
        return false;

    struct lane_access access = {view, offset, size, lane};
    uint64_t old = type_extend(instruction->type, bytes_load(bytes, size));
    uint64_t value =
        type_extend(instruction->type, new_value(warp, instruction, lane, old, is_global));

    if (value != old)
        warp->block->idle_polls = 0;
    else if (is_global && !memory_poll(warp, instruction, lane, view->base + offset))
        return false;

    unset_check_atomic(warp, instruction, &access);
    bool is_kept = view->space == SPACE_SHARED
                       ? shadow_update(warp, instruction, &access, value != old)
                       : !is_global || global_update(warp, instruction, &access, old, value);

    if (is_kept)
        bytes_store(bytes, size, value);
    if (warp->block->stale.lanes)
        old = take_stale(warp, instruction, lane, old, is_global);
    if (instruction->destination_count > 0)
        lane_write(warp, instruction->operands, lane, old);
    return true;
}

bool atomic_run(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    struct access access = {instruction->space, type_bytes(instruction->type), .writes = true};
    struct site *site = &warp->block->sites[instruction->site];
    struct lane_addresses globals = {0};
    struct lane_addresses shared = {0};

    traffic_begin_request(warp, instruction);
    warp->block->steps += STEPS_PER_LANE * count_lanes(lanes);
    if (instruction->destination_count > 0)
        warp->turn_used += TURN_PER_POLL;

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);
        uint64_t address = memory_address(warp, instruction, lane);
        struct view view = memory_view(warp, instruction, access.space, address);

        if (!view_allows(&view, address, access) ||
            (view.space == SPACE_SHARED &&
             array_is_overrun(warp->block->launch->program, instruction, address - view.base,
                              access.size)))
            return memory_report(warp, instruction, lane, address, access);
        if (!update_lane(warp, instruction, lane, &view, address - view.base))
            return false;

        if (view.space == SPACE_GLOBAL) {
            globals.list[globals.count++] = address;
            site_note_region(site, view.region);
        } else {
            shared.list[shared.count++] = address;
        }
    }

    site->shared_passes += count_shared_turns(warp, instruction, &shared);
    count_turns(warp, instruction, &globals);
    traffic_profile_lanes(warp, instruction, &globals, access.size);
    if (globals.count < count_lanes(lanes))
        shadow_synchronize(warp, instruction_acquires(instruction), true);
    return true;
}

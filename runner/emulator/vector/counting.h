/* Counts what a request costs, for the profile and the timing model. */
#pragma once

#include "runner/emulator/vector/request.h"

#define STEPS_PER_RUN 5
#define STEPS_PER_DISTINCT 2

#define ODD_LANES 0xaaaaaaaaU

/* How many different values the offsets have, once `skew` is added and `shift` bits are dropped. */
static inline uint32_t count_distinct(const uint32_t *offsets, uint32_t skew, unsigned shift)
{
    uint32_t values[WARP_SIZE];
    uint32_t count = 0;

    for (int lane = 0; lane < WARP_SIZE; lane++)
        values[lane] = (offsets[lane] + skew) >> shift;

    for (uint32_t rest = ALL_LANES; rest; count++) {
        uint32_t value = values[first_lane(rest)];
        uint32_t equal[WARP_SIZE];

        for (int lane = 0; lane < WARP_SIZE; lane++)
            equal[lane] = -(uint32_t)(values[lane] == value);
        rest &= ~lanes_selected(equal);
    }
    return count;
}

/* Whether both halves of the warp go to the same places, as the rows of a 16 by 16 block often do.
 */
INLINE bool has_equal_halves(const struct request *request)
{
    uint32_t difference = ~request->lanes;

    for (int lane = 0; lane < WARP_SIZE / 2; lane++)
        difference |= request->offsets[lane] ^ request->offsets[lane + WARP_SIZE / 2];
    return difference == 0;
}

/* The L1 cache has the banks of shared memory, looks up four lines at once, and gives the lanes a
 * line's worth in a pass, even if they want the same. */
INLINE uint32_t l1_passes(uint32_t lines, uint32_t conflicts, uint32_t delivered)
{
    uint32_t passes = (delivered + LINE_BYTES - 1) / LINE_BYTES;

    passes = conflicts > passes ? conflicts : passes;
    return (lines + 3) / 4 > passes ? (lines + 3) / 4 : passes;
}

/* Takes the lanes a run at a time: each run covers one stretch of bytes without a gap. */
INLINE void count_global(struct warp *warp, const struct instruction *instruction,
                         const struct request *request, struct access access)
{
    struct site *site = &warp->block->sites[instruction->site];
    uint64_t base = request->view.base;
    uint32_t starts = ~(request->repeating | request->following);
    unsigned width = starts != 1 && has_equal_halves(request) ? WARP_SIZE / 2 : WARP_SIZE;
    uint64_t last_start = 0;
    uint64_t last_end = 0;
    uint32_t sectors = 0;
    uint32_t bytes = 0;
    uint32_t lines = 0;
    uint8_t bank_counts[WARP_SIZE] = {0};
    uint32_t conflicts = 0;
    bool ascends = true;

    starts &= ALL_LANES >> (WARP_SIZE - width);
    warp->block->steps += STEPS_PER_RUN * count_lanes(starts);
    traffic_begin_request(warp, instruction);
    site_note_region(site, request->view.region);
    while (starts) {
        unsigned lane = first_lane(starts);
        uint64_t start = base + request->offsets[lane];

        starts &= starts - 1;
        unsigned last_lane = starts ? first_lane(starts) - 1 : width - 1;
        uint64_t end = base + request->offsets[last_lane] + access.size - 1;
        bool is_idle = ((request->lanes >> lane) & ((2U << (last_lane - lane)) - 1)) == 0;

        if (is_idle || (start == last_start && end == last_end))
            continue;

        uint32_t added = traffic_touch(warp, site, start, end - start + 1, access.writes);
        uint32_t on_bank = bank_counts[start / 4 % WARP_SIZE] += added > 0;

        lines += added;
        conflicts = on_bank > conflicts ? on_bank : conflicts;
        ascends &= start > last_end;
        sectors += end / SECTOR_BYTES - start / SECTOR_BYTES +
                   (start / SECTOR_BYTES != last_end / SECTOR_BYTES);
        bytes += end - start + 1;
        last_start = start;
        last_end = end;
    }

    if (!ascends) {
        uint32_t places = count_distinct(request->offsets, 0, 0);

        sectors =
            count_distinct(request->offsets, base % SECTOR_BYTES, __builtin_ctz(SECTOR_BYTES));
        bytes = places * access.size;
        warp->block->steps += STEPS_PER_DISTINCT * (sectors + places);
    }
    site_count_sectors(site, sectors, bytes);
    site->passes += l1_passes(lines, conflicts, count_lanes(request->lanes) * access.size);
}

/* Wide accesses are served a half or a quarter of the warp at a time, or twice as many lanes if
 * they come in pairs that go to the same place. */
INLINE struct bank_access describe_banks(const struct request *request, uint32_t size)
{
    uint32_t groups = size > 4 ? size / 4 : 1;
    uint32_t unlike = 0;

    for (int lane = 0;
         groups > 1 && (request->repeating & ODD_LANES) != ODD_LANES && lane < WARP_SIZE; lane++)
        unlike |= request->offsets[lane] ^ request->offsets[lane ^ 2];
    return (struct bank_access){request->offsets, request->lanes,
                                request->repeating & request->lanes << 1, size,
                                groups > 1 && unlike == 0 ? groups / 2 : groups};
}

/* `is_compact` says that the lanes lie too close for a conflict. */
INLINE void count_shared(struct warp *warp, const struct instruction *instruction,
                         const struct request *request, uint32_t size, bool is_compact)
{
    struct site *site = &warp->block->sites[instruction->site];
    struct bank_access access = describe_banks(request, size);
    uint32_t differences = 0;
    uint32_t ideal = 0;

    if (is_compact || is_consecutive(request))
        site->shared_passes += access.groups;
    else
        traffic_count_banks(warp, instruction, &access);
    if (instruction->merged_words < 2)
        return;

    uint32_t merged = instruction->merged_words < 4 ? 8 : VECTOR_BYTES;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        differences |= request->offsets[lane] ^ request->offsets[0];
    site->phases |= differences % merged ? ALL_LANES : 1U << request->offsets[0] % merged / 4;
    if (differences % merged)
        return;

    access = describe_banks(request, merged);
    site->merged_passes +=
        is_compact ? access.groups : traffic_shared_passes(warp, &access, &ideal);
}

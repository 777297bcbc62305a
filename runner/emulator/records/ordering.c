#include "runner/emulator/records/ordering.h"

#include "base/memory.h"
#include "runner/emulator/records/touch.h"

#include <stddef.h>

static uint32_t later(uint32_t left, uint32_t right)
{
    return left > right ? left : right;
}

void ordering_begin_block(struct ordering *ordering, uint32_t warp_count)
{
    if (ordering->is_used)
        memset(ordering, 0, offsetof(struct ordering, lanes));
    for (uint32_t i = 0; i < ordering->warp_count; i++)
        ordering->known[i].warps[i] = 0;

    ordering->time = 0;
    ordering->warp_count = warp_count;
    ordering->has_polled = false;
    ordering->parted_warps = 0;
}

static void join(struct ordering *ordering, struct clock *into, const struct clock *from)
{
    for (uint32_t i = 0; i < ordering->warp_count; i++)
        into->warps[i] = later(into->warps[i], from->warps[i]);
    into->serial = later(into->serial, from->serial);
    ordering->is_used = true;
}

void ordering_release(struct ordering *ordering, uint32_t warp, enum channel channel)
{
    ordering_sync_warp(ordering, warp);
    join(ordering, &ordering->released[channel], &ordering->known[warp]);
}

void ordering_acquire(struct ordering *ordering, uint32_t warp, enum channel channel)
{
    join(ordering, &ordering->known[warp], &ordering->released[channel]);
    ordering_sync_warp(ordering, warp);
}

void ordering_sync_lanes(struct ordering *ordering, uint32_t warp, uint32_t lanes)
{
    struct lane_clocks *clocks = &ordering->lanes[warp];
    uint32_t joined[WARP_SIZE] = {0};

    if (!(ordering->parted_warps >> warp & 1))
        *clocks = (struct lane_clocks){ordering->known[warp].warps[warp]};
    ordering_sync_warp(ordering, warp);
    ordering->parted_warps |= 1U << warp;

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        const uint32_t *known = clocks->known[__builtin_ctz(rest)];

        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            joined[lane] = later(joined[lane], known[lane]);
    }
    for (uint32_t rest = lanes; rest; rest &= rest - 1)
        joined[__builtin_ctz(rest)] = ordering->time;
    for (uint32_t rest = lanes; rest; rest &= rest - 1)
        memcpy(clocks->known[__builtin_ctz(rest)], joined, sizeof joined);
}

void ordering_fence(struct ordering *ordering, uint32_t warp, enum thread_scope scope)
{
    ordering_sync_warp(ordering, warp);
    for (enum thread_scope within = SCOPE_BLOCK; within <= scope; within++) {
        struct clock *fenced = &ordering->fenced[within];

        join(ordering, fenced, &ordering->known[warp]);
        for (uint32_t i = 0; i < ordering->warp_count; i++)
            fenced->warps[i] = later(fenced->warps[i], ordering->settled);
        ordering->has_fenced[within] = true;
    }

    ordering->locks[warp].traits &=
        ~(TRAIT_UNFENCED_IN_BLOCK | (scope == SCOPE_DEVICE ? TRAIT_UNFENCED_ON_DEVICE : 0));
}

/* The fence may be another warp's, as when all threads fence, meet, and one sets the flag. */
static void hand_on(const struct ordering *ordering, uint32_t warp, enum thread_scope scope,
                    uint32_t *times)
{
    for (uint32_t i = 0; i < ordering->warp_count; i++) {
        uint32_t known = later(ordering->known[warp].warps[i], ordering->settled);
        uint32_t fenced = ordering->fenced[scope].warps[i];

        times[i] = later(times[i], known < fenced ? known : fenced);
    }
}

void ordering_signal(struct ordering *ordering, uint32_t warp)
{
    struct clock *released = &ordering->released[CHANNEL_GLOBAL];

    hand_on(ordering, warp, SCOPE_BLOCK, released->warps);
    released->serial = later(released->serial, ordering->known[warp].serial);
}

void ordering_publish(const struct ordering *ordering, uint32_t warp, uint32_t serial,
                      struct publications *publications)
{
    size_t width = 1 + ordering->warp_count;

    if (publications->count == 0 ||
        publications->rows[(publications->count - 1) * width] != serial) {
        publications->rows =
            xgrow(publications->rows, publications->count, width * sizeof *publications->rows);
        publications->rows[publications->count++ * width] = serial;
    }
    hand_on(ordering, warp, SCOPE_DEVICE,
            &publications->rows[(publications->count - 1) * width + 1]);
}

void ordering_acquire_serial(struct ordering *ordering, uint32_t warp, uint32_t serial)
{
    ordering->known[warp].serial = later(ordering->known[warp].serial, serial);
    ordering->latest_serial = later(ordering->latest_serial, serial);
    ordering->is_used = true;
}

static int compare_serials(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

bool ordering_is_published(const struct ordering *ordering, const struct publications *publications,
                           uint32_t serial, uint32_t warp, uint32_t time)
{
    if (publications->count == 0 || warp >= ordering->warp_count)
        return false;

    const uint32_t *row = bsearch(&serial, publications->rows, publications->count,
                                  (1 + ordering->warp_count) * sizeof *row, compare_serials);
    return row && time < row[1 + warp];
}

#include "runner/emulator/races/transfers.h"

#include "runner/emulator/races/race.h"
#include "runner/emulator/state/state.h"

struct checker {
    const struct launch *launch;
    struct history *history;
    struct warnings *warnings;
    uint32_t serial;
    bool has_lasting_write; /* which no racing write could come after */
};

static bool is_unordered(const struct timeline *timeline, const struct touch *earlier)
{
    return earlier->serial >= timeline->horizon && !timeline_follows(timeline, earlier->serial);
}

static void put(const struct checker *checker, struct history_page *page, enum plane plane,
                uint64_t address, struct touch touch)
{
    struct touch *touches = history_change(checker->history, page, plane);

    if (touches)
        touches[history_word(address)] = touch;
}

static void visit_word(struct checker *checker, uint64_t address, struct touch now)
{
    const struct timeline *timeline = checker->launch->timeline;
    struct history_page *page = history_page(checker->history, address);
    bool writes = now.traits & TRAIT_WRITES;

    for (enum plane plane = PLANE_WRITE; plane <= PLANE_OTHER_UPDATE; plane++) {
        const struct touch *earlier = history_find(page, plane, address);
        bool is_race = (writes || earlier->traits & TRAIT_WRITES) &&
                       is_unordered(timeline, earlier) &&
                       touches_conflict(&now, earlier, RELATION_OTHER_STREAM) == CONFLICT_RACE;

        if (is_race)
            race_warn(checker->launch,
                      &(struct race){address, now, *earlier, RELATION_OTHER_STREAM, CONFLICT_RACE},
                      0, checker->warnings);
        if (writes && plane == PLANE_WRITE && !is_race && !(now.traits & TRAIT_REDUNDANT))
            checker->has_lasting_write = true;
        if (writes && plane >= PLANE_UPDATE && earlier->serial)
            put(checker, page, plane, address, (struct touch){0});
    }

    const struct touch *read = history_find(page, PLANE_READ, address);
    if (!writes && is_unordered(timeline, read))
        put(checker, page, PLANE_OTHER_READ, address, *read);
    put(checker, page, writes ? PLANE_WRITE : PLANE_READ, address, now);
}

static bool is_redundant(const struct transfer *transfer, const unsigned char *old, uint64_t done,
                         uint32_t size)
{
    if (transfer->kind == EMULATOR_FREE)
        return false;

    for (uint64_t i = done; i < done + size; i++) {
        if (old[i] != (transfer->data ? transfer->data[i] : transfer->value))
            return false;
    }
    return true;
}

static void visit(struct checker *checker, const struct transfer *transfer, uint64_t start,
                  bool writes)
{
    const struct region *region = region_find(checker->launch->memory, start, transfer->bytes);

    checker->has_lasting_write |= writes && (!region || region->kind == REGION_INPUT);
    if (!region || region->kind == REGION_INPUT)
        return;

    const unsigned char *old = region->host + (start - region->address);
    for (uint64_t done = 0; done < transfer->bytes;) {
        uint32_t room = 4 - (start + done) % 4;
        uint32_t size = transfer->bytes - done < room ? transfer->bytes - done : room;
        struct touch now = {checker->serial, .bytes = touch_bytes(start + done, size)};

        if (writes)
            now.traits =
                TRAIT_WRITES | (is_redundant(transfer, old, done, size) ? TRAIT_REDUNDANT : 0);
        visit_word(checker, start + done, now);
        done += size;
    }
}

bool transfers_check(const struct launch *launch, struct history *history,
                     const struct transfer *transfer, struct warnings *warnings)
{
    struct checker checker = {launch, history, warnings, launch->timeline->next_serial - 1};

    visit(&checker, transfer, transfer->source, false);
    visit(&checker, transfer, transfer->destination, true);
    return checker.has_lasting_write || launch->variation != VARIATION_STALE_READS;
}

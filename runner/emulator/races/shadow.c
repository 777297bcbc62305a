#include "runner/emulator/races/shadow.h"

#include "base/memory.h"
#include "runner/emulator/explain/marks.h"
#include "runner/emulator/races/race.h"
#include "runner/emulator/state/view.h"

#define STEPS_PER_LOGGED_READ 3
#define STEPS_PER_WORD 2
#define WARPS_JOINED_PER_STEP 2

void shadow_begin_block(struct block *block)
{
    struct shadow *shadow = &block->shadow;
    uint32_t bytes = block->launch->shared_bytes;

    /* Only the part that a kernel uses is ever touched. */
    if (bytes > 0 && !shadow->writes) {
        shadow->writes = xcalloc(sizeof block->shared / 4, sizeof *shadow->writes);
        shadow->uses = xcalloc(sizeof block->shared / 4, sizeof *shadow->uses);
        shadow->pending = xcalloc(PENDING_READ_LIMIT, sizeof *shadow->pending);
        shadow->previous = xcalloc(sizeof block->shared, 1);
    }

    shadow->granule_shift = __builtin_ctz(ACCESS_BYTES_LIMIT);
    while ((uint32_t)GRANULE_COUNT << shadow->granule_shift < bytes)
        shadow->granule_shift++;

    if (shadow->awaited_granules)
        memset(shadow->awaited_copies, 0, sizeof shadow->awaited_copies);
    shadow->awaited_granules = 0;
    shadow->serial++;
    shadow->holds_origins = false;
    shadow->has_updates = false;

    ordering_begin_block(&block->ordering, block->launch->warp_count);
    shadow_sync_block(block);
}

void shadow_free(struct shadow *shadow)
{
    free(shadow->writes);
    free(shadow->uses);
    free(shadow->pending);
    free(shadow->previous);
}

void shadow_sync_block(struct block *block)
{
    struct shadow *shadow = &block->shadow;

    ordering_sync_block(&block->ordering);
    shadow->written_granules = shadow->awaited_granules;
    shadow->used_granules = 0;
    shadow->pending_granules = 0;
    shadow->pending_count = 0;
}

void shadow_synchronize(struct warp *warp, bool acquires, bool releases)
{
    struct block *block = warp->block;

    block->steps += block->launch->warp_count / WARPS_JOINED_PER_STEP;
    if (acquires)
        ordering_acquire(&block->ordering, warp->index, CHANNEL_SHARED);
    if (releases)
        ordering_release(&block->ordering, warp->index, CHANNEL_SHARED);
}

/* An access to the whole of a word by the warp's lane 0. */
static inline struct touch touch_at(const struct warp *warp, uint32_t line, uint32_t traits)
{
    const struct block *block = warp->block;

    return (struct touch){block->shadow.serial,
                          ordering_now(&block->ordering, warp->index),
                          line,
                          15,
                          warp->index * WARP_SIZE,
                          traits};
}

static inline struct touch touch_now(const struct warp *warp, const struct instruction *instruction,
                                     uint32_t traits)
{
    return touch_at(warp, warp_line(warp, instruction), traits_of(instruction) | traits);
}

static void warn(struct block *block, uint32_t offset, struct race race)
{
    race.address = WINDOW_SHARED + offset;
    race.now.serial = race.earlier.serial = block->serial;
    race_warn(block->launch, &race, block->turn, &block->warnings);
}

/* Flags in shared memory are set and cleared with no more order than they give themselves. */
static bool is_flag(uint32_t now, uint32_t earlier)
{
    return now & TRAITS_STRONG && earlier & TRAITS_STRONG &&
           ((now | earlier) & TRAIT_TESTED || (now ^ earlier) & TRAIT_ATOMIC);
}

static bool check_closely(struct block *block, uint32_t offset, struct touch now,
                          struct touch earlier)
{
    enum relation relation = relation_in_block(&block->ordering, &now, &earlier);

    if (earlier.traits & ~now.traits & TRAIT_IN_FLIGHT) {
        warn(block, offset, (struct race){0, now, earlier, relation, CONFLICT_NONE});
        return false;
    }
    if (relation == RELATION_ORDERED)
        return false;

    enum conflict conflict = touches_conflict(&now, &earlier, relation);
    if (conflict == CONFLICT_NONE ||
        (conflict != CONFLICT_COLLISION && is_flag(now.traits, earlier.traits)))
        return false;

    warn(block, offset, (struct race){0, now, earlier, relation, conflict});
    return conflict >= CONFLICT_ORDER;
}

/* Gives whether the two race. */
static inline bool check(struct block *block, uint32_t offset, struct touch now,
                         const struct touch *earlier)
{
    return earlier->serial == now.serial &&
           (earlier->traits & TRAIT_IN_FLIGHT ||
            (earlier->time >= block->ordering.settled && earlier->thread != now.thread)) &&
           check_closely(block, offset, now, *earlier);
}

/* Of the readers, one from another warp is the likeliest to race with a write to come. */
static inline void remember_read(struct block *block, uint32_t offset, struct touch touch)
{
    struct touch *known = block->shadow.uses[offset / 4].reads;
    uint32_t warp = touch.thread / WARP_SIZE;
    bool has_stranger = known[1].serial == touch.serial &&
                        known[1].time >= block->ordering.settled &&
                        known[1].thread / WARP_SIZE != warp;

    if (known[0].thread != touch.thread && (known[0].thread / WARP_SIZE != warp || !has_stranger))
        known[1] = known[0];
    known[0] = touch;
}

static void spread_pending_reads(struct block *block)
{
    struct shadow *shadow = &block->shadow;

    for (uint32_t i = 0; i < shadow->pending_count; i++) {
        const struct pending_read *read = &shadow->pending[i];

        for (uint32_t rest = read->lanes; rest; rest &= rest - 1) {
            uint32_t offset = read->offsets[first_lane(rest)];
            struct touch touch = touch_by(read->touch, first_lane(rest), offset, read->size);

            for (uint32_t skip = 0; skip < read->size; skip += 4)
                remember_read(block, offset + skip, touch);
        }
        block->steps += STEPS_PER_WORD * count_lanes(read->lanes) * ((read->size + 3) / 4);
    }

    shadow->used_granules |= shadow->pending_granules;
    shadow->pending_granules = 0;
    shadow->pending_count = 0;
}

/* An update that follows the word's last write is the later of the two. */
static const struct touch *last_change(const struct shadow *shadow, uint32_t offset)
{
    const struct touch *update = &shadow->uses[offset / 4].update;

    return update->serial == shadow->serial ? update : &shadow->writes[offset / 4].last;
}

static inline void check_read(struct block *block, struct touch touch,
                              const struct lane_access *access)
{
    const struct shadow *shadow = &block->shadow;

    touch = touch_by(touch, access->lane, access->offset, access->size);
    for (uint32_t skip = 0; skip < access->size; skip += 4) {
        uint32_t offset = access->offset + skip;
        const struct touch *change = last_change(shadow, offset);

        if (change->traits & TRAIT_UPDATES)
            check(block, offset, touch, &shadow->writes[offset / 4].last);
        if (check(block, offset, touch, change) &&
            block->launch->variation == VARIATION_STALE_READS)
            stale_values_add(&block->stale, access, skip, change->bytes,
                             shadow->previous + offset / 4 * 4);
    }
}

void shadow_load(struct warp *warp, const struct instruction *instruction,
                 const struct accesses *accesses)
{
    struct block *block = warp->block;
    struct shadow *shadow = &block->shadow;
    struct touch touch = touch_now(warp, instruction, 0);

    if (accesses->granules & shadow->written_granules) {
        for (uint32_t rest = accesses->lanes; rest; rest &= rest - 1)
            check_read(block, touch,
                       &(struct lane_access){accesses->view, accesses->offsets[first_lane(rest)],
                                             accesses->size, first_lane(rest)});
        block->steps += STEPS_PER_WORD * count_lanes(accesses->lanes) * ((accesses->size + 3) / 4);
    }

    if (shadow->pending_count == PENDING_READ_LIMIT)
        shadow->pending_count = 0;

    struct pending_read *read = &shadow->pending[shadow->pending_count++];
    memcpy(read->offsets, accesses->offsets, sizeof read->offsets);
    read->lanes = accesses->lanes;
    read->size = accesses->size;
    read->touch = touch;
    shadow->pending_granules |= accesses->granules;
    block->steps += STEPS_PER_LOGGED_READ;
}

void shadow_load_lane(struct warp *warp, const struct instruction *instruction,
                      const struct lane_access *access)
{
    struct block *block = warp->block;
    struct touch touch = touch_now(warp, instruction, 0);

    block->shadow.used_granules |= shadow_granules(&block->shadow, access->offset, access->offset);
    check_read(block, touch, access);
    for (uint32_t skip = 0; skip < access->size; skip += 4) {
        remember_read(block, access->offset + skip,
                      touch_by(touch, access->lane, access->offset, access->size));
        block->steps += 2 * STEPS_PER_WORD;
    }
}

/* Whether any of the granules has been read or updated. */
static bool begin_writing(struct block *block, uint64_t granules)
{
    struct shadow *shadow = &block->shadow;

    if (granules & shadow->pending_granules)
        spread_pending_reads(block);
    shadow->written_granules |= granules;
    return granules & shadow->used_granules;
}

static bool begin_writing_lane(struct block *block, const struct lane_access *access)
{
    return begin_writing(block, shadow_granules(&block->shadow, access->offset, access->offset));
}

/* Gives whether it races with the last store. */
static inline bool check_write(struct block *block, uint32_t offset, struct touch touch,
                               bool was_used)
{
    const struct word_uses *uses = &block->shadow.uses[offset / 4];

    if (was_used) {
        check(block, offset, touch, &uses->reads[1]);
        check(block, offset, touch, &uses->reads[0]);
        check(block, offset, touch, &uses->update);
    }
    return check(block, offset, touch, &block->shadow.writes[offset / 4].last);
}

/* For a store that changes nothing. */
static inline struct touch echo(struct block *block, uint32_t offset, struct touch touch)
{
    const struct touch *last = &block->shadow.writes[offset / 4].last;

    touch.traits |= TRAIT_REDUNDANT;
    if (last->serial != touch.serial || last->time < block->ordering.settled ||
        last->traits & TRAIT_IN_FLIGHT)
        return touch;

    enum relation relation = relation_in_block(&block->ordering, &touch, last);
    if (store_is_lost(&touch, last, block->shadow.uses[offset / 4].reads, relation))
        warn(block, offset, (struct race){0, touch, *last, relation, CONFLICT_COLLISION});
    return touch_echo(touch, last, relation);
}

/* Stores up to a word, and gives the touch with what that has shown. */
static inline struct touch store(struct block *block, uint32_t offset, uint32_t size,
                                 uint32_t value, struct touch touch)
{
    uint32_t old = bytes_load(block->shared + offset, size);

    bytes_store(block->shared + offset, size, value);
    if (old == bytes_load(block->shared + offset, size))
        return echo(block, offset, touch);

    bytes_store(block->shadow.previous + offset, size, old);
    return touch;
}

static inline void remember_write(struct shadow *shadow, uint32_t offset, struct touch touch)
{
    struct word_write *write = &shadow->writes[offset / 4];

    *write = (struct word_write){touch_merge(touch, &write->last)};
    if (shadow->has_updates)
        shadow->uses[offset / 4].update.serial = 0;
}

/* The value is stored at once, so that the next lane is compared with it. */
static inline void write_word(struct block *block, uint32_t offset, uint32_t size, uint32_t value,
                              struct touch touch, bool was_used)
{
    struct shadow *shadow = &block->shadow;

    touch = store(block, offset, size, value, touch);
    bool is_race = !(touch.traits & (TRAIT_REDUNDANT | TRAIT_ECHOED_IN_WARP)) &&
                   check_write(block, offset, touch, was_used);

    /* It may as well have come first, and been overwritten. */
    if (is_race && block->launch->variation == VARIATION_STALE_READS &&
        !(touch.bytes & ~shadow->writes[offset / 4].last.bytes))
        memcpy(block->shared + offset, shadow->previous + offset, size);
    else
        remember_write(shadow, offset, touch);
}

static void keep_origins(struct warp *warp, const struct operand *element,
                         const struct accesses *accesses, uint32_t skip)
{
    struct shadow *shadow = &warp->block->shadow;

    for (uint32_t rest = marks_lanes(warp, element) & accesses->lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);

        shadow->writes[(accesses->offsets[lane] + skip) / 4].origin =
            marks_origin(warp, element, lane);
        shadow->holds_origins = true;
    }
}

void shadow_store(struct warp *warp, const struct instruction *instruction,
                  const struct accesses *accesses)
{
    struct block *block = warp->block;
    struct touch touch = touch_now(warp, instruction, TRAIT_WRITES);
    bool was_used = begin_writing(block, accesses->granules);
    uint32_t element_size = type_bytes(instruction->type);
    uint32_t size = element_size < 4 ? element_size : 4;

    for (uint32_t skip = 0; skip < accesses->size; skip += size) {
        const struct operand *element = &instruction->operands[1 + skip / element_size];
        const struct row *values = operand_rows(warp, element) + skip % element_size / 4;

        for (uint32_t rest = accesses->lanes; rest; rest &= rest - 1) {
            unsigned lane = first_lane(rest);
            uint32_t offset = accesses->offsets[lane] + skip;

            if (size == 4)
                write_word(block, offset, 4, values->lanes[lane], touch_by(touch, lane, offset, 4),
                           was_used);
            else
                write_word(block, offset, size, values->lanes[lane],
                           touch_by(touch, lane, offset, size), was_used);
        }

        if (size == 4)
            keep_origins(warp, element, accesses, skip);
        block->steps += STEPS_PER_WORD * count_lanes(accesses->lanes);
    }
}

void shadow_store_lane(struct warp *warp, const struct instruction *instruction,
                       const struct lane_access *access, uint64_t value)
{
    struct block *block = warp->block;
    struct touch touch = touch_by(touch_now(warp, instruction, TRAIT_WRITES), access->lane,
                                  access->offset, access->size);
    bool was_used = begin_writing_lane(block, access);
    uint32_t part = access->size < 4 ? access->size : 4;

    for (uint32_t skip = 0; skip < access->size; skip += part, value >>= 32) {
        write_word(block, access->offset + skip, part, (uint32_t)value, touch, was_used);
        block->steps += 2 * STEPS_PER_WORD;
    }
}

/* An atomic that changes nothing may come before another's overwrite, and miss it. */
static void check_look(struct block *block, struct touch touch, const struct lane_access *access)
{
    const struct touch *update = &block->shadow.uses[access->offset / 4].update;

    if (!(update->traits & TRAIT_BLIND) || !check(block, access->offset, touch, update) ||
        block->launch->variation != VARIATION_STALE_READS)
        return;

    for (uint32_t skip = 0; skip < access->size; skip += 4)
        stale_values_add(&block->stale, access, skip, update->bytes,
                         block->shadow.previous + (access->offset + skip) / 4 * 4);
}

bool shadow_update(struct warp *warp, const struct instruction *instruction,
                   const struct lane_access *access, bool is_change)
{
    struct block *block = warp->block;
    struct shadow *shadow = &block->shadow;
    uint32_t offset = access->offset;
    struct touch touch = touch_by(touch_now(warp, instruction, traits_of_update(instruction)),
                                  access->lane, offset, access->size);
    struct word_uses *uses = &shadow->uses[offset / 4];

    begin_writing_lane(block, access);
    shadow->used_granules |= shadow_granules(shadow, offset, offset);
    block->steps += 3 * STEPS_PER_WORD;

    /* One that changes nothing is a read. */
    if (!is_change)
        touch.traits &= ~traits_of_update(instruction);
    if (check(block, offset, touch, &shadow->writes[offset / 4].last) &&
        block->launch->variation == VARIATION_STALE_READS)
        return false;
    if (!is_change) {
        check_look(block, touch, access);
        return true;
    }

    if (uses->update.serial == touch.serial && touches_take_turns(&touch, &uses->update) &&
        relation_in_block(&block->ordering, &touch, &uses->update) == RELATION_SAME_BLOCK)
        warn(block, offset,
             (struct race){0, touch, uses->update, RELATION_SAME_BLOCK, CONFLICT_RESULT});
    check(block, offset, touch, &uses->reads[1]);
    check(block, offset, touch, &uses->reads[0]);
    if ((touch.traits | uses->update.traits) & TRAIT_BLIND)
        check(block, offset, touch, &uses->update);
    memcpy(shadow->previous + offset, block->shared + offset, access->size);
    uses->update = touch;
    shadow->has_updates = true;
    return true;
}

void shadow_begin_copy(struct warp *warp, uint32_t line, const struct lane_access *access,
                       const unsigned char *values)
{
    struct block *block = warp->block;
    struct shadow *shadow = &block->shadow;
    struct touch touch = touch_at(warp, line, TRAIT_WRITES | TRAIT_IN_FLIGHT);
    bool was_used = begin_writing_lane(block, access);

    touch.thread += access->lane;
    shadow->awaited_copies[access->offset >> shadow->granule_shift]++;
    shadow->awaited_granules |= shadow_granules(shadow, access->offset, access->offset);

    for (uint32_t skip = 0; skip < access->size; skip += 4) {
        uint32_t offset = access->offset + skip;

        if (memcmp(block->shared + offset, values + skip, 4) != 0)
            check_write(block, offset, touch, was_used);
        remember_write(shadow, offset, touch);
        block->steps += 2 * STEPS_PER_WORD;
    }
}

void shadow_end_copy(struct warp *warp, uint32_t line, const struct lane_access *access,
                     const unsigned char *values)
{
    struct block *block = warp->block;
    struct shadow *shadow = &block->shadow;
    struct touch touch = touch_at(warp, line, TRAIT_WRITES);

    touch.thread += access->lane;
    if (--shadow->awaited_copies[access->offset >> shadow->granule_shift] == 0)
        shadow->awaited_granules &= ~shadow_granules(shadow, access->offset, access->offset);

    for (uint32_t skip = 0; skip < access->size; skip += 4) {
        uint32_t offset = access->offset + skip;

        remember_write(shadow, offset,
                       store(block, offset, 4, bytes_load(values + skip, 4), touch));
    }
}

#include "runner/emulator/explain/shadow.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/emulator/machine/memory.h"

#define STEPS_PER_LOGGED_READ 3
#define STEPS_PER_WORD 2
#define WARPS_JOINED_PER_STEP 2

#define GRANULE_COUNT 64

void shadow_begin_block(struct block *block)
{
    struct shadow *shadow = &block->shadow;
    uint32_t bytes = block->launch->shared_bytes;

    /* Only the part that a kernel uses is ever touched. */
    if (bytes > 0 && !shadow->writes) {
        shadow->writes = xcalloc(sizeof block->shared / 4, sizeof *shadow->writes);
        shadow->uses = xcalloc(sizeof block->shared / 4, sizeof *shadow->uses);
        shadow->pending = xcalloc(PENDING_READ_LIMIT, sizeof *shadow->pending);
    }

    shadow->granule_shift = __builtin_ctz(ACCESS_BYTES_LIMIT);
    while ((uint32_t)GRANULE_COUNT << shadow->granule_shift < bytes)
        shadow->granule_shift++;

    shadow_sync_block(shadow);
    shadow->ordering.warp_count = block->launch->warp_count;
    shadow->block_start = shadow->ordering.settled;
    shadow->holds_origins = false;
}

void shadow_free(struct shadow *shadow)
{
    free(shadow->writes);
    free(shadow->uses);
    free(shadow->pending);
}

void shadow_sync_block(struct shadow *shadow)
{
    ordering_sync_block(&shadow->ordering);
    shadow->written_granules = 0;
    shadow->used_granules = 0;
    shadow->pending_granules = 0;
    shadow->pending_count = 0;
}

void shadow_synchronize(struct warp *warp, enum space space, bool acquires, bool releases)
{
    struct block *block = warp->block;
    enum channel channel = space == SPACE_SHARED ? CHANNEL_SHARED : CHANNEL_GLOBAL;

    if (block->launch->shared_bytes == 0)
        return;

    block->steps += block->launch->warp_count / WARPS_JOINED_PER_STEP;
    if (acquires)
        ordering_acquire(&block->shadow.ordering, warp->index, channel);
    if (releases)
        ordering_release(&block->shadow.ordering, warp->index, channel);
}

/* An access to the whole of a word by the warp's lane 0. */
static inline struct touch touch_now(const struct warp *warp, const struct instruction *instruction)
{
    bool is_strong = instruction->flags & FLAG_POLLS || instruction->family == FAMILY_ATOMIC;

    return (struct touch){ordering_now(&warp->block->shadow.ordering, warp->index),
                          warp_line(warp, instruction), warp->index * WARP_SIZE, 15,
                          is_strong ? TRAIT_STRONG : 0};
}

static inline struct touch touch_by(struct touch touch, unsigned lane, uint32_t offset,
                                    uint32_t size)
{
    touch.thread += lane;
    touch.bytes = shadow_bytes(offset, size);
    return touch;
}

static inline bool is_race(const struct shadow *shadow, struct touch now,
                           const struct touch *earlier)
{
    uint32_t warp = now.thread / WARP_SIZE;
    uint32_t other = earlier->thread / WARP_SIZE;

    if (ordering_follows(&shadow->ordering, warp, other, earlier->time) ||
        earlier->thread == now.thread || !(earlier->bytes & now.bytes))
        return false;

    /* Code that leans on volatile within a warp is old-fashioned, and works. */
    if (warp == other && (now.traits | earlier->traits) & TRAIT_STRONG)
        return false;
    return !(now.traits & earlier->traits & TRAIT_STRONG);
}

/* Two accesses to the word at `offset`, and what each does to it. */
struct race {
    uint32_t offset;
    struct touch now;
    const char *does;
    struct touch earlier;
    const char *did;
};

static void __attribute__((cold)) warn_of_race(struct block *block, const struct race *race)
{
    const struct launch *launch = block->launch;
    bool is_one_warp = race->now.thread / WARP_SIZE == race->earlier.thread / WARP_SIZE;
    uint8_t bytes = race->now.bytes & race->earlier.bytes;

    if (!warnings_have_room(&block->warnings, NOTE_RACE, race->now.line))
        return;

    AUTO_TEXT struct text text = {0};
    text_format(&text, "%s ", race->does);
    memory_describe(&text, launch, WINDOW_SHARED + race->offset / 4 * 4 + __builtin_ctz(bytes),
                    __builtin_popcount(bytes), 0);
    text_format(&text, ", which thread %s %s", thread_label(launch, race->earlier.thread).text,
                race->did);

    if (race->earlier.line == race->now.line)
        text_add(&text, " on the same line");
    else if (race->earlier.line != 0)
        text_format(&text, " on line %u", race->earlier.line);

    text_add(&text, ", and nothing orders the two: on a GPU either may come first. ");
    if (race->earlier.line == race->now.line && race->does == race->did)
        text_add(&text, "Give each thread an element of its own, let only one of them write, or "
                        "use an atomic such as atomicAdd.");
    else if (race->earlier.line == race->now.line)
        text_add(&text, "If threads add into one variable, use atomicAdd. If each step reads what "
                        "the last one wrote, put __syncthreads() between the steps.");
    else if (is_one_warp)
        text_add(&text, "The threads of a warp need not run in step. Put __syncthreads() between "
                        "the two accesses, or __syncwarp() if only one warp takes part.");
    else
        text_add(&text, "Put __syncthreads() between the two accesses, where every thread of the "
                        "block reaches it.");

    report_warning(block, race->now.thread,
                   (struct note){NOTE_RACE, race->now.line, race->earlier.line},
                   text_string(&text));
}

static const char reads[] = "reads";
static const char writes[] = "writes";
static const char updates[] = "atomically updates";

static inline void check(struct block *block, uint32_t offset, struct touch now, const char *does,
                         const struct touch *earlier, const char *did)
{
    if (is_race(&block->shadow, now, earlier))
        warn_of_race(block, &(struct race){offset, now, does, *earlier, did});
}

/* Of the readers, one from another warp is the likeliest to race with a write to come. */
static inline void remember_read(struct shadow *shadow, uint32_t offset, struct touch touch)
{
    struct touch *known = shadow->uses[offset / 4].reads;
    uint32_t warp = touch.thread / WARP_SIZE;
    bool has_stranger =
        known[1].time >= shadow->ordering.settled && known[1].thread / WARP_SIZE != warp;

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
                remember_read(shadow, offset + skip, touch);
        }
        block->steps += STEPS_PER_WORD * count_lanes(read->lanes) * ((read->size + 3) / 4);
    }

    shadow->used_granules |= shadow->pending_granules;
    shadow->pending_granules = 0;
    shadow->pending_count = 0;
}

static inline void check_read(struct block *block, uint32_t offset, struct touch touch)
{
    const struct touch *write = &block->shadow.writes[offset / 4].last;
    const struct touch *update = &block->shadow.uses[offset / 4].update;

    if (!(write->traits & TRAIT_REDUNDANT))
        check(block, offset, touch, reads, write, writes);
    if (!(update->traits & TRAIT_REDUNDANT))
        check(block, offset, touch, reads, update, updates);
}

void shadow_read(struct warp *warp, const struct instruction *instruction,
                 const struct shared_access *access)
{
    struct block *block = warp->block;
    struct shadow *shadow = &block->shadow;
    struct touch touch = touch_now(warp, instruction);

    if (access->granules & shadow->written_granules) {
        for (uint32_t rest = access->lanes; rest; rest &= rest - 1) {
            uint32_t offset = access->offsets[first_lane(rest)];

            for (uint32_t skip = 0; skip < access->size; skip += 4)
                check_read(block, offset + skip,
                           touch_by(touch, first_lane(rest), offset, access->size));
        }
        block->steps += STEPS_PER_WORD * count_lanes(access->lanes) * ((access->size + 3) / 4);
    }

    if (shadow->pending_count == PENDING_READ_LIMIT)
        shadow->pending_count = 0;

    struct pending_read *read = &shadow->pending[shadow->pending_count++];
    memcpy(read->offsets, access->offsets, sizeof read->offsets);
    read->lanes = access->lanes;
    read->size = access->size;
    read->touch = touch;
    shadow->pending_granules |= access->granules;
    block->steps += STEPS_PER_LOGGED_READ;
}

void shadow_read_lane(struct warp *warp, const struct instruction *instruction, unsigned lane,
                      uint32_t offset, uint32_t size)
{
    struct block *block = warp->block;
    struct touch touch = touch_by(touch_now(warp, instruction), lane, offset, size);

    block->shadow.used_granules |= shadow_granules(&block->shadow, offset, offset);
    for (uint32_t skip = 0; skip < size; skip += 4) {
        check_read(block, offset + skip, touch);
        remember_read(&block->shadow, offset + skip, touch);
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

static void check_uses(struct block *block, uint32_t offset, struct touch touch)
{
    const struct word_uses *uses = &block->shadow.uses[offset / 4];

    check(block, offset, touch, writes, &uses->reads[1], reads);
    check(block, offset, touch, writes, &uses->reads[0], reads);
    check(block, offset, touch, writes, &uses->update, updates);
}

static inline void remember_write(struct shadow *shadow, uint32_t offset, struct touch touch,
                                  uint16_t origin)
{
    struct word_write *write = &shadow->writes[offset / 4];
    uint8_t before = write->last.time >= shadow->block_start ? write->written_bytes : 0;

    *write = (struct word_write){touch, origin, before | touch.bytes};
}

/* Writes up to a word. The value is stored at once, so that the next lane is compared with it. */
static inline void write_word(struct block *block, uint32_t offset, uint32_t size, uint32_t value,
                              struct touch touch, bool was_used)
{
    uint32_t old = bytes_load(block->shared + offset, size);

    bytes_store(block->shared + offset, size, value);
    if (old == bytes_load(block->shared + offset, size)) {
        touch.traits |= TRAIT_REDUNDANT;
    } else {
        check(block, offset, touch, writes, &block->shadow.writes[offset / 4].last, writes);
        if (was_used)
            check_uses(block, offset, touch);
    }
    remember_write(&block->shadow, offset, touch, 0);
}

static void keep_origins(struct warp *warp, const struct operand *element,
                         const struct shared_access *access, uint32_t skip)
{
    struct shadow *shadow = &warp->block->shadow;

    for (uint32_t rest = unset_lanes(warp, element) & access->lanes; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);

        shadow->writes[(access->offsets[lane] + skip) / 4].origin =
            unset_origin(warp, element, lane);
        shadow->holds_origins = true;
    }
}

void shadow_store(struct warp *warp, const struct instruction *instruction,
                  const struct shared_access *access)
{
    struct block *block = warp->block;
    struct touch touch = touch_now(warp, instruction);
    bool was_used = begin_writing(block, access->granules);
    uint32_t element_size = type_bytes(instruction->type);
    uint32_t size = element_size < 4 ? element_size : 4;

    for (uint32_t skip = 0; skip < access->size; skip += size) {
        const struct operand *element = &instruction->operands[1 + skip / element_size];
        const struct row *values = operand_rows(warp, element) + skip % element_size / 4;

        for (uint32_t rest = access->lanes; rest; rest &= rest - 1) {
            unsigned lane = first_lane(rest);
            uint32_t offset = access->offsets[lane] + skip;

            if (size == 4)
                write_word(block, offset, 4, values->lanes[lane], touch_by(touch, lane, offset, 4),
                           was_used);
            else
                write_word(block, offset, size, values->lanes[lane],
                           touch_by(touch, lane, offset, size), was_used);
        }

        if (size == 4)
            keep_origins(warp, element, access, skip);
        block->steps += STEPS_PER_WORD * count_lanes(access->lanes);
    }
}

void shadow_write_lane(struct warp *warp, const struct instruction *instruction, unsigned lane,
                       uint32_t offset, uint32_t size, const unsigned char *values)
{
    struct block *block = warp->block;
    struct touch touch = touch_by(touch_now(warp, instruction), lane, offset, size);
    bool was_used = begin_writing(block, shadow_granules(&block->shadow, offset, offset));
    uint32_t part = size < 4 ? size : 4;

    if (!values)
        values = block->shared + offset;
    for (uint32_t skip = 0; skip < size; skip += part) {
        write_word(block, offset + skip, part, bytes_load(values + skip, part), touch, was_used);
        block->steps += 2 * STEPS_PER_WORD;
    }
}

/* A plain read beside a maximum or a compare-and-swap is a common, harmless first guess. */
static bool may_be_peeked_at(const struct instruction *instruction)
{
    return instruction->operation != OP_ADD && instruction->operation != OP_INCREMENT &&
           instruction->operation != OP_DECREMENT;
}

void shadow_update(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   uint32_t offset, uint32_t size)
{
    struct block *block = warp->block;
    struct shadow *shadow = &block->shadow;
    struct touch touch = touch_by(touch_now(warp, instruction), lane, offset, size);
    uint64_t granules = shadow_granules(shadow, offset, offset);
    struct word_uses *uses = &shadow->uses[offset / 4];
    const struct touch *write = &shadow->writes[offset / 4].last;

    begin_writing(block, granules);
    shadow->used_granules |= granules;
    block->steps += 3 * STEPS_PER_WORD;

    if (!(write->traits & TRAIT_REDUNDANT))
        check(block, offset, touch, updates, write, writes);

    if (may_be_peeked_at(instruction)) {
        touch.traits |= TRAIT_REDUNDANT;
    } else {
        check(block, offset, touch, updates, &uses->reads[1], reads);
        check(block, offset, touch, updates, &uses->reads[0], reads);
    }
    uses->update = touch;
}

/* What a block remembers of its shared memory, to find races and reads of what nobody wrote.
 *
 * Writes are recorded word by word. Most reads come between two barriers with no write near them,
 * so a read is only logged, and is spread over its words if a write does come. */
#pragma once

#include "runner/emulator/explain/ordering.h"

/* With more reads than this between two barriers, the older ones are forgotten. */
#define PENDING_READ_LIMIT 4096

enum trait {
    TRAIT_STRONG = 1 << 0,    /* volatile, atomic or the like: two of these never race */
    TRAIT_REDUNDANT = 1 << 1, /* a write that no reader can have noticed */
};

/* One thread's access to some bytes of a word. */
struct touch {
    uint64_t time;
    uint32_t line;
    uint16_t thread;
    uint8_t bytes; /* a mask */
    uint8_t traits;
};

struct word_write {
    struct touch last;
    uint16_t origin;       /* if the value came from uninitialised memory; see unset.h */
    uint8_t written_bytes; /* these two hold if `last` is of the running block */
};

struct word_uses {
    struct touch reads[2]; /* the last, and one by another thread */
    struct touch update;   /* the last atomic */
};

/* Accesses of one size by some of a warp's lanes. */
struct shared_access {
    const uint32_t *offsets; /* by lane */
    uint32_t lanes;
    uint32_t size;
    uint64_t granules; /* that they may lie in */
};

struct pending_read {
    uint32_t offsets[WARP_SIZE];
    uint32_t lanes;
    uint32_t size;
    struct touch touch; /* by lane 0 */
};

/* Shared memory is cut into 64 granules, and masks of them say where a closer look is needed. */
struct shadow {
    struct ordering ordering;
    uint64_t block_start;
    unsigned granule_shift;
    uint64_t written_granules; /* these three since the last barrier of the whole block */
    uint64_t used_granules;
    uint64_t pending_granules;
    bool holds_origins;
    uint32_t pending_count;
    struct pending_read *pending;
    struct word_write *writes;
    struct word_uses *uses;
};

struct block;

/* A shadow starts as {0}. */
void shadow_begin_block(struct block *block);
void shadow_free(struct shadow *shadow);

/* All of the block's running warps have met at a barrier. */
void shadow_sync_block(struct shadow *shadow);

/* The warp has used a flag, a lock or an mbarrier. */
void shadow_synchronize(struct warp *warp, enum space space, bool acquires, bool releases);

/* Each of these warns of the races that the access is part of, and remembers it. */
void shadow_read(struct warp *warp, const struct instruction *instruction,
                 const struct shared_access *access);
void shadow_update(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   uint32_t offset, uint32_t size);

/* These two come before the store, and may already carry it out. `values` may be NULL if they are
 * not known, and then the write is given the benefit of the doubt. */
void shadow_store(struct warp *warp, const struct instruction *instruction,
                  const struct shared_access *access);
void shadow_write_lane(struct warp *warp, const struct instruction *instruction, unsigned lane,
                       uint32_t offset, uint32_t size, const unsigned char *values);

void shadow_read_lane(struct warp *warp, const struct instruction *instruction, unsigned lane,
                      uint32_t offset, uint32_t size);

/* The granules from one offset to another. No access straddles two. */
static inline uint64_t shadow_granules(const struct shadow *shadow, uint32_t lowest,
                                       uint32_t highest)
{
    return (2ULL << (highest >> shadow->granule_shift)) -
           (1ULL << (lowest >> shadow->granule_shift));
}

/* The bytes of its first word that an access covers. */
static inline uint8_t shadow_bytes(uint32_t offset, uint32_t size)
{
    return size >= 4 ? 15 : ((1U << size) - 1) << offset % 4;
}

/* NULL if the running block has not written the word. */
static inline const struct word_write *shadow_find_write(const struct shadow *shadow,
                                                         uint32_t offset)
{
    const struct word_write *write = &shadow->writes[offset / 4];

    return write->last.time >= shadow->block_start ? write : NULL;
}

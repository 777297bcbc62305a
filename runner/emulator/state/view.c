#include "runner/emulator/state/view.h"

#define STEPS_PER_REGION_SEARCH 30

void memory_view_region(struct block *block, uint64_t address, unsigned slot)
{
    const struct region_table *table = block->launch->memory;
    const struct region *region = region_find(table, address, 1);

    /* Whether a block's first use of a slot needs a search depends on the block before it. */
    if (block->used_views >> slot & 1)
        block->steps += STEPS_PER_REGION_SEARCH;

    block->views[slot] = (struct view){0};
    if (!region || region->kind == REGION_FREED)
        return;

    bool is_poisoned =
        (region->kind == REGION_OUTPUT && !region->is_filled) || region->kind == REGION_SCRATCH;
    block->views[slot] = (struct view){
        .base = region->address,
        .host = region->host,
        .size = region->size < UINT32_MAX ? region->size : UINT32_MAX,
        .space = SPACE_GLOBAL,
        .is_writable = region->kind != REGION_INPUT,
        .unset_word = is_poisoned ? POISON_WORD : 0,
        .region = region - table->regions,
    };
}

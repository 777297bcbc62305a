#include "runner/core/region.h"

#include "base/memory.h"

#include <string.h>

/* An int index times an 8-byte element strays no further than this. */
#define NEAR (16 * GIB)

/* How many regions start at or before the address. */
static size_t count_up_to(const struct region_table *table, uint64_t address)
{
    size_t low = 0;
    size_t high = table->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (table->regions[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void region_add(struct region_table *table, const struct region *region)
{
    size_t at = count_up_to(table, region->address);

    table->regions = xgrow(table->regions, table->count, sizeof *region);
    memmove(table->regions + at + 1, table->regions + at, (table->count - at) * sizeof *region);
    table->regions[at] = *region;
    table->count++;
}

void region_remove_kind(struct region_table *table, enum region_kind kind)
{
    size_t kept = 0;

    for (size_t i = 0; i < table->count; i++) {
        if (table->regions[i].kind != kind)
            table->regions[kept++] = table->regions[i];
    }
    table->count = kept;
}

void region_table_free(struct region_table *table)
{
    free(table->regions);
    *table = (struct region_table){0};
}

struct region *region_find(const struct region_table *table, uint64_t address, uint64_t size)
{
    size_t before = count_up_to(table, address);
    if (before == 0)
        return NULL;

    struct region *region = &table->regions[before - 1];
    uint64_t offset = address - region->address;
    return offset <= region->size && size <= region->size - offset ? region : NULL;
}

const struct region *region_after(const struct region_table *table, uint64_t address)
{
    size_t before = count_up_to(table, address);

    return before < table->count ? &table->regions[before] : NULL;
}

const struct region *region_nearest(const struct region_table *table, uint64_t address)
{
    size_t before = count_up_to(table, address);
    const struct region *nearest = NULL;
    uint64_t distance = NEAR;

    if (before > 0) {
        const struct region *below = &table->regions[before - 1];
        uint64_t offset = address - below->address;
        uint64_t past = offset > below->size ? offset - below->size : 0;

        if (past < distance) {
            nearest = below;
            distance = past;
        }
    }
    if (before < table->count && table->regions[before].address - address < distance)
        nearest = &table->regions[before];
    return nearest;
}

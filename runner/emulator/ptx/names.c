#include "runner/emulator/ptx/names.h"

#include "base/memory.h"

#include <string.h>

struct name_entry {
    struct token name; /* its text is NULL while the entry is free */
    uint32_t scope;
    uint32_t value;
};

/* The name's entry, or the free one where it belongs. */
static struct name_entry *find_entry(const struct name_table *table, struct token name,
                                     uint32_t scope)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = (scope + 1ULL) * multiplier;

    for (uint32_t i = 0; i < name.length; i++)
        hash = (hash ^ (unsigned char)name.text[i]) * multiplier;

    for (size_t at = hash >> 32;; at++) {
        struct name_entry *entry = &table->entries[at & (table->capacity - 1)];

        if (!entry->name.text)
            return entry;
        if (entry->scope == scope && entry->name.length == name.length &&
            memcmp(entry->name.text, name.text, name.length) == 0)
            return entry;
    }
}

static void grow(struct name_table *table)
{
    struct name_table old = *table;

    table->capacity = old.capacity ? old.capacity * 2 : 64;
    table->entries = xcalloc(table->capacity, sizeof *table->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].name.text)
            *find_entry(table, old.entries[i].name, old.entries[i].scope) = old.entries[i];
    }
    free(old.entries);
}

void name_table_set(struct name_table *table, struct token name, uint32_t scope, uint32_t value)
{
    if (table->count * 2 >= table->capacity)
        grow(table);

    struct name_entry *entry = find_entry(table, name, scope);
    table->count += !entry->name.text;
    *entry = (struct name_entry){name, scope, value};
}

bool name_table_get(const struct name_table *table, struct token name, uint32_t scope,
                    uint32_t *value)
{
    if (table->count == 0)
        return false;

    const struct name_entry *entry = find_entry(table, name, scope);
    if (!entry->name.text)
        return false;

    *value = entry->value;
    return true;
}

void name_table_free(struct name_table *table)
{
    free(table->entries);
    *table = (struct name_table){0};
}

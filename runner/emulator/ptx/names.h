/* A hash table from a name within a numbered scope to a number. */
#pragma once

#include "runner/emulator/ptx/lexer.h"

#include <stddef.h>

/* Starts as {0}. Borrows the text of its names. */
struct name_table {
    struct name_entry *entries;
    size_t capacity;
    size_t count;
};

/* Adds the name, or replaces its value. */
void name_table_set(struct name_table *table, struct token name, uint32_t scope, uint32_t value);
bool name_table_get(const struct name_table *table, struct token name, uint32_t scope,
                    uint32_t *value);
void name_table_free(struct name_table *table);

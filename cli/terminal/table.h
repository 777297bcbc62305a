/* Rows of text, lined up under their headings. */
#pragma once

#include <stddef.h>

#define COLUMN_LIMIT 8

/* Starts as {0}. */
struct table {
    char *(*rows)[COLUMN_LIMIT];
    size_t row_count;
};

/* Copies the cells, of which any may be NULL. The first row has the headings. */
#define TABLE_ADD(table, ...) table_add(table, (const char *const[COLUMN_LIMIT]){__VA_ARGS__})

void table_add(struct table *table, const char *const cells[COLUMN_LIMIT]);

/* Prints the table, and frees its rows. */
void table_print(struct table *table, const char *indent);

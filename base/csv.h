/* CSV: read as spreadsheets save it, and written (RFC 4180) so that it is safe to open in one. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct csv_row {
    size_t line; /* on which it starts, from 1 */
    char **cells;
    size_t count;
};

/* Starts as {0}. */
struct csv {
    struct csv_row *rows;
    size_t count;
};

/* A file's bytes as UTF-8. A workbook, and anything else that is not text, is an ERROR_INPUT. */
bool csv_decode(const char *bytes, size_t length, char **out, struct error *err);

/* Splits text into rows, whichever way its lines end. Cells lose their quotes and the spaces
 * outside them, and a blank line has none. A quote that is left open is an ERROR_INPUT, after which
 * `out` holds the rows before it. */
bool csv_split(const char *text, char delimiter, struct csv *out, struct error *err);
void csv_free_rows(struct csv *csv);

#define AUTO_CSV __attribute__((cleanup(csv_free_rows)))

/* Appends a line of cells. One that a spreadsheet would run as a formula gets a leading '. */
void csv_add_row(struct text *csv, const char *const *cells, size_t count);

/* CSV (RFC 4180) that is safe to open in a spreadsheet. */
#pragma once

#include "base/text.h"

/* Appends a line of cells. One that a spreadsheet would run as a formula gets a leading '. */
void csv_add_row(struct text *csv, const char *const *cells, size_t count);

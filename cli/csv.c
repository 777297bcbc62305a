#include "cli/csv.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <string.h>

static void add_cell(struct text *csv, const char *cell)
{
    AUTO_FREE char *printable = utf8_printable(cell);
    AUTO_FREE char *escaped = string_replace(printable, "\"", "\"\"");
    char first = printable[strspn(printable, " \t\n")];
    bool is_formula = first && strchr("=+-@", first);

    /* Some spreadsheets split at semicolons and tabs too. */
    const char *quote = strpbrk(printable, ",;\"\t\n") ? "\"" : "";

    text_format(csv, "%s%s%s%s", quote, is_formula ? "'" : "", escaped, quote);
}

void csv_add_row(struct text *csv, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            text_add_char(csv, ',');
        add_cell(csv, cells[i]);
    }
    text_add(csv, "\r\n");
}

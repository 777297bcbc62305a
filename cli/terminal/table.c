#include "cli/terminal/table.h"

#include "base/list.h"
#include "cli/terminal/terminal.h"

#include <sys/param.h>

static int character_count(const char *string)
{
    int count = 0;

    for (; *string; string++)
        count += (*string & 0xc0) != 0x80;
    return count;
}

void table_add(struct table *table, const char *const cells[COLUMN_LIMIT])
{
    char **row = *APPEND(table->rows, table->row_count);

    for (size_t i = 0; i < COLUMN_LIMIT; i++)
        row[i] = terminal_one_line(cells[i] ? cells[i] : "");
}

static void print_row(enum style style, const char *indent, char *const *cells, const int *widths)
{
    AUTO_TEXT struct text line = {0};
    int padding = 0;

    for (size_t i = 0; i < COLUMN_LIMIT; i++) {
        if (cells[i][0]) {
            text_format(&line, "%*s%s", padding, "", cells[i]);
            padding = 0;
        }
        padding += widths[i] - character_count(cells[i]) + 2;
    }
    print(style, "%s%s\n", indent, text_string(&line));
}

void table_print(struct table *table, const char *indent)
{
    int widths[COLUMN_LIMIT] = {0};

    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t i = 0; i < COLUMN_LIMIT; i++)
            widths[i] = MAX(widths[i], character_count(table->rows[row][i]));
    }

    for (size_t row = 0; row < table->row_count; row++) {
        print_row(row == 0 ? STYLE_FAINT : STYLE_PLAIN, indent, table->rows[row], widths);
        for (size_t i = 0; i < COLUMN_LIMIT; i++)
            free(table->rows[row][i]);
    }
    free(table->rows);
    *table = (struct table){0};
}

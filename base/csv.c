#include "base/csv.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <csv.h>
#include <string.h>

static bool is_workbook(const char *bytes, size_t length)
{
    return length >= 4 &&
           (memcmp(bytes, "PK\x03\x04", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0);
}

bool csv_decode(const char *bytes, size_t length, char **out, struct error *err)
{
    if (is_workbook(bytes, length))
        return fail_input(err, "this is a workbook, not CSV: save it as CSV, and use that file");

    *out = utf8_from_file(bytes, length);
    return *out || fail_input(err, "this file is not text: save it as CSV, and use that file");
}

struct reader {
    struct csv *csv;
    struct csv_row row; /* the one being read; its line is 0 between rows */
};

static void on_cell(void *bytes, size_t length, void *data)
{
    struct csv_row *row = &((struct reader *)data)->row;

    row->cells = xgrow(row->cells, row->count, sizeof *row->cells);
    row->cells[row->count++] = xstrndup(bytes, length);
}

static void on_row_end(int terminator, void *data)
{
    struct reader *reader = data;
    struct csv *csv = reader->csv;

    (void)terminator;
    csv->rows = xgrow(csv->rows, csv->count, sizeof *csv->rows);
    csv->rows[csv->count++] = reader->row;
    reader->row = (struct csv_row){0};
}

static void free_row(struct csv_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        free(row->cells[i]);
    free(row->cells);
}

bool csv_split(const char *text, char delimiter, struct csv *out, struct error *err)
{
    struct reader reader = {.csv = out};
    struct csv_parser parser;

    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)delimiter);

    /* A line at a time, since libcsv does not count them. */
    for (size_t line = 1; *text && csv_error(&parser) == CSV_SUCCESS; line++) {
        size_t length = strcspn(text, "\r\n");
        bool continues = reader.row.line > 0;

        /* A stray quote would otherwise swallow every row up to the next quoted cell. */
        csv_set_opts(&parser, CSV_REPALL_NL | (continues ? CSV_STRICT : 0));
        if (!continues)
            reader.row.line = line;
        if (csv_parse(&parser, text, length, on_cell, on_row_end, &reader) == length)
            csv_parse(&parser, "\n", 1, on_cell, on_row_end, &reader);

        text += length;
        text += string_starts_with(text, "\r\n") ? 2 : *text != '\0';
    }
    csv_free(&parser);
    free_row(&reader.row);

    return reader.row.line == 0 ||
           fail_input(err, "line %zu: a cell opens a quote (\") and does not close it at its end",
                      reader.row.line);
}

void csv_free_rows(struct csv *csv)
{
    for (size_t i = 0; i < csv->count; i++)
        free_row(&csv->rows[i]);
    free(csv->rows);
    *csv = (struct csv){0};
}

static bool is_formula(const char *text)
{
    char first = text[strspn(text, " \t\n")];

    return first && strchr("=+-@", first);
}

static void add_cell(struct text *csv, const char *cell)
{
    AUTO_FREE char *printable = utf8_printable(cell);

    /* Some spreadsheets split at semicolons and tabs too. Those that split only there take no
     * notice of a quote that follows a comma, so what comes after one may start a cell. */
    const char *quote = strpbrk(printable, ",;\"\t\n") ? "\"" : "";

    text_format(csv, "%s%s", quote, is_formula(printable) ? "'" : "");
    for (const char *next = printable; *next; next++) {
        text_add_char(csv, *next);
        if (*next == '"')
            text_add_char(csv, '"');
        if (strchr(";\t", *next) && is_formula(next + 1 + strspn(next + 1, "\"")))
            text_add_char(csv, '\'');
    }
    text_add(csv, quote);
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

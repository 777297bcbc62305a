#include "base/csv.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <string.h>

/* Where Windows-1252 has letters and Latin-1 has control characters: 0x80 to 0x9f. */
static const uint16_t windows_letters[] = {
    0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178,
};

static bool is_workbook(const char *bytes, size_t length)
{
    return length >= 4 &&
           (memcmp(bytes, "PK\x03\x04", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0);
}

bool csv_decode(const char *bytes, size_t length, char **out, struct error *err)
{
    AUTO_TEXT struct text marked = {0};
    struct text text = {0};

    if (is_workbook(bytes, length))
        return fail_input(err, "this is a workbook, not CSV: save it as CSV, and use that file");

    /* UTF-16 with no mark shows itself by the zero half of its first character. */
    if (length >= 2 && !bytes[0] != !bytes[1])
        text_add(&marked, bytes[0] ? "\xff\xfe" : "\xfe\xff");
    text_add_bytes(&marked, bytes, length);

    AUTO_FREE char *latin = utf8_from_file(text_string(&marked), marked.length);
    if (!latin)
        return fail_input(err, "this file is not text: save it as CSV, and use that file");

    for (const unsigned char *next = (const unsigned char *)latin; *next; next++) {
        if (next[0] == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0)
            utf8_encode(&text, windows_letters[*++next - 0x80]);
        else
            text_add_char(&text, (char)*next);
    }
    *out = text_take(&text);
    return true;
}

struct reader {
    const char *next;
    size_t line;
    char delimiter;
};

static bool skip_line_end(struct reader *reader)
{
    if (*reader->next != '\r' && *reader->next != '\n')
        return false;

    reader->next += string_starts_with(reader->next, "\r\n") ? 2 : 1;
    reader->line++;
    return true;
}

static bool at_cell_end(const struct reader *reader)
{
    return *reader->next == reader->delimiter || strchr("\r\n", *reader->next);
}

/* Reads from an opening quote to just past the closing one; false if there is none. */
static bool read_quoted(struct reader *reader, struct text *cell)
{
    for (reader->next++; *reader->next;) {
        if (skip_line_end(reader)) {
            text_add_char(cell, '\n');
            continue;
        }
        if (*reader->next == '"' && *++reader->next != '"')
            return true;
        text_add_char(cell, *reader->next++);
    }
    return false;
}

static bool read_cell(struct reader *reader, struct text *cell, struct error *err)
{
    size_t line = reader->line;

    reader->next += strspn(reader->next, " ");
    bool closed = *reader->next != '"' || read_quoted(reader, cell);
    size_t quoted = cell->length;

    while (!at_cell_end(reader))
        text_add_char(cell, *reader->next++);
    while (cell->length > quoted && cell->data[cell->length - 1] == ' ')
        cell->data[--cell->length] = '\0';

    /* A stray quote would otherwise swallow every row up to the next quoted cell. */
    bool swallowed_rows = reader->line > line && cell->length > quoted;

    return (closed && !swallowed_rows) ||
           fail_input(err, "line %zu: a cell opens a quote (\") and does not close it", line);
}

static void free_row(struct csv_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        free(row->cells[i]);
    free(row->cells);
}

static bool read_row(struct reader *reader, struct csv_row *row, struct error *err)
{
    while (true) {
        AUTO_TEXT struct text cell = {0};

        if (!read_cell(reader, &cell, err))
            return false;

        row->cells = xgrow(row->cells, row->count, sizeof *row->cells);
        row->cells[row->count++] = xstrdup(text_string(&cell));
        if (!*reader->next || skip_line_end(reader))
            return true;
        reader->next++;
    }
}

bool csv_parse(const char *text, char delimiter, struct csv *out, struct error *err)
{
    struct reader reader = {text, 1, delimiter};

    while (*reader.next) {
        struct csv_row row = {.line = reader.line};

        if (!read_row(&reader, &row, err)) {
            free_row(&row);
            return false;
        }
        out->rows = xgrow(out->rows, out->count, sizeof *out->rows);
        out->rows[out->count++] = row;
    }
    return true;
}

void csv_free(struct csv *csv)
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

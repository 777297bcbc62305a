#include "server/store/rows.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

struct into into_rows(const struct row_field *fields, void *rows, size_t *count)
{
    return (struct into){.fields = fields, .rows = rows, .count = count};
}

struct into into_row(const struct row_field *fields, void *row)
{
    return (struct into){.fields = fields, .row = row};
}

struct into into_names(const char ***names, size_t *count)
{
    static const struct row_field fields[] = {
        {"name", sizeof **names, 0, sizeof **names, ROW_STRING},
        {0},
    };

    return into_rows(fields, names, count);
}

struct into into_integer(int64_t *out)
{
    return (struct into){.integer = out};
}

struct into into_bool(bool *out)
{
    return (struct into){.flag = out};
}

struct into into_text(char **out)
{
    return (struct into){.text = out};
}

static bool is_named(const struct row_field *field, const char *name)
{
    const char *dot = strrchr(field->name, '.');

    return string_equal(field->name, name) || (dot && string_equal(dot + 1, name));
}

static bool match_columns(struct row_reader *reader, sqlite3_stmt *statement, struct error *err)
{
    int count = sqlite3_column_count(statement);

    reader->row = xcalloc(1, reader->into.fields->row_size);
    reader->columns = xcalloc(count, sizeof(const struct row_field *));
    for (int column = 0; column < count; column++) {
        const char *name = sqlite3_column_name(statement, column);
        const struct row_field *field = reader->into.fields;

        while (field->name && !is_named(field, name))
            field++;
        if (!field->name)
            return fail_system(err, "the column %s has no field", name);
        reader->columns[column] = field;
    }
    return true;
}

static bool read_text(struct row_reader *reader, const struct row_field *field, const char *text,
                      void *member, struct error *err)
{
    if (field->type == ROW_CHARS) {
        snprintf(member, field->size, "%s", text);
        return true;
    }
    if (field->type == ROW_STRING) {
        *(uintptr_t *)member = 1 + reader->strings.length;
        text_add_bytes(&reader->strings, text, strlen(text) + 1);
        return true;
    }

    for (int choice = 0; field->choices[choice]; choice++) {
        if (string_equal(field->choices[choice], text)) {
            *(int *)member = choice;
            return true;
        }
    }
    return fail_system(err, "the database has an unknown %s, \"%.40s\"", field->name, text);
}

static bool read_column(struct row_reader *reader, sqlite3_stmt *statement, int column,
                        struct error *err)
{
    const struct row_field *field = reader->columns[column];
    void *member = reader->row + field->offset;

    switch (field->type) {
    case ROW_BOOL:
        *(bool *)member = sqlite3_column_int64(statement, column) != 0;
        return true;
    case ROW_INT:
        *(int *)member = sqlite3_column_int(statement, column);
        return true;
    case ROW_INT64:
        *(int64_t *)member = sqlite3_column_int64(statement, column);
        return true;
    case ROW_DOUBLE:
        *(double *)member = sqlite3_column_double(statement, column);
        return true;
    default:
        break;
    }

    const char *text = (const char *)sqlite3_column_text(statement, column);
    return !text || read_text(reader, field, text, member, err);
}

static bool read_struct(struct row_reader *reader, sqlite3_stmt *statement, struct error *err)
{
    size_t size = reader->into.fields->row_size;

    if (!reader->columns && !match_columns(reader, statement, err))
        return false;

    memset(reader->row, 0, size);
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        if (!read_column(reader, statement, column, err))
            return false;
    }
    text_add_bytes(&reader->structs, reader->row, size);
    return true;
}

bool row_reader_add(struct row_reader *reader, sqlite3_stmt *statement, struct error *err)
{
    bool is_first = reader->count++ == 0;

    if (reader->into.fields)
        return read_struct(reader, statement, err);

    if (is_first && (reader->into.integer || reader->into.flag))
        reader->integer = sqlite3_column_int64(statement, 0);
    if (is_first && reader->into.text && sqlite3_column_type(statement, 0) != SQLITE_NULL)
        reader->text = xstrdup((const char *)sqlite3_column_text(statement, 0));
    return true;
}

/* Puts the strings after the structs, and points the members at them. */
static void *take_block(struct row_reader *reader)
{
    size_t length = reader->structs.length;

    text_add_bytes(&reader->structs, text_string(&reader->strings), reader->strings.length);
    char *block = text_take(&reader->structs);

    for (char *row = block; row < block + length; row += reader->into.fields->row_size) {
        for (const struct row_field *field = reader->into.fields; field->name; field++) {
            uintptr_t place = 0;

            if (field->type == ROW_STRING)
                memcpy(&place, row + field->offset, sizeof place);
            if (place)
                *(const char **)(void *)(row + field->offset) = block + length + place - 1;
        }
    }
    return block;
}

bool row_reader_end(struct row_reader *reader, bool succeeded)
{
    const struct into *into = &reader->into;

    if (succeeded && into->rows) {
        void *block = reader->count ? take_block(reader) : NULL;

        memcpy(into->rows, &block, sizeof block);
    }
    if (succeeded && into->row && reader->count)
        memcpy(into->row, reader->structs.data, into->fields->row_size);
    else if (succeeded && into->row)
        memset(into->row, 0, into->fields->row_size);
    if (succeeded && into->flag)
        *into->flag = reader->integer != 0;
    if (succeeded && into->count)
        *into->count = reader->count;
    if (succeeded && into->integer)
        *into->integer = reader->integer;
    if (succeeded && into->text)
        *into->text = reader->text;
    else
        free(reader->text);

    text_free(&reader->structs);
    text_free(&reader->strings);
    free(reader->row);
    free(reader->columns);
    return succeeded;
}

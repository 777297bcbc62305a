/* A statement's rows as C structs. A table of fields names the members that columns may fill:
 *
 *     static const struct row_field token_fields[] = {
 *         FIELD(struct token, id),
 *         FIELD(struct token, label),
 *         {0},
 *     };
 *
 *     AUTO_FREE struct token *tokens = NULL;
 *     size_t count;
 *
 *     store_query(store, "SELECT id, label FROM credentials", NULL,
 *                 into_rows(token_fields, &tokens, &count), err);
 *
 * Each column fills the first member of its name, and a column that has no field is an error. A
 * nested member goes by "score.value" or by "value". NULL, or no such column, leaves a member zero.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sqlite3.h>

enum row_field_type {
    ROW_BOOL,
    ROW_INT,
    ROW_INT64,
    ROW_DOUBLE,
    ROW_STRING, /* const char * */
    ROW_CHARS,  /* char[N], cut to fit */
    ROW_CHOICE, /* an enum, stored as its name */
};

struct row_field {
    const char *name;
    size_t row_size;
    size_t offset;
    size_t size;
    enum row_field_type type;
    const char *const *choices;
};

#define FIELD_PLACE(row, member) \
#member, sizeof(row), offsetof(row, member), sizeof(__typeof__(((row *)0)->member))

/* clang-format off */
#define FIELD(row, member)                    \
    {FIELD_PLACE(row, member),                \
     _Generic(&((row *)0)->member,            \
              bool *: ROW_BOOL,               \
              int *: ROW_INT,                 \
              int64_t *: ROW_INT64,           \
              double *: ROW_DOUBLE,           \
              const char **: ROW_STRING,      \
              char (*)[]: ROW_CHARS)}

/* `names` has the name of each of the enum's values in order, and then NULL. */
#define CHOICE_FIELD(row, member, names) {FIELD_PLACE(row, member), ROW_CHOICE, names}
/* clang-format on */

/* Where a statement's rows go. Nothing is written if the statement fails. */
struct into {
    const struct row_field *fields;
    void *rows;
    size_t *count;
    void *row;
    bool *flag;
    int64_t *integer;
    char **text;
};

/* `rows` is the address of a pointer to the struct. It gets one block that holds the array and all
 * its strings, the caller's to free(); or NULL if there is no row. `count` may be NULL. */
struct into into_rows(const struct row_field *fields, void *rows, size_t *count);

/* Likewise, an array of the strings in a statement's only column, which is called `name`. */
struct into into_names(const char ***names, size_t *count);

/* The first row, in a struct that has no `const char *`. It is all zero if there is no row. */
struct into into_row(const struct row_field *fields, void *row);

/* The first column of the first row; 0 or NULL if there is none. The caller frees the text. */
struct into into_bool(bool *out);
struct into into_integer(int64_t *out);
struct into into_text(char **out);

/* The rest is for the functions of sql.h and store.h. */

struct row_reader {
    struct into into;
    const struct row_field **columns;
    char *row;           /* the one that is being read */
    struct text structs; /* a string's member holds 1 + its place in `strings` */
    struct text strings;
    size_t count;
    int64_t integer;
    char *text;
};

/* Reads the row that the statement is at. */
bool row_reader_add(struct row_reader *reader, sqlite3_stmt *statement, struct error *err);

/* Frees the reader. Gives `succeeded`, and only then hands over what has been read. */
bool row_reader_end(struct row_reader *reader, bool succeeded);

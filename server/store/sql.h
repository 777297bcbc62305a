/* One SQL statement with bound values, and its rows as structs. */
#pragma once

#include "base/json.h"
#include "server/store/rows.h"

#include <sqlite3.h>
#include <stdint.h>

struct value {
    enum {
        VALUE_END,
        VALUE_INTEGER,
        VALUE_REAL,
        VALUE_TEXT
    } type;
    int64_t integer;
    double real;
    const char *text; /* NULL is SQL's NULL */
};

#define INTEGER(number)                            \
    {                                              \
        .type = VALUE_INTEGER, .integer = (number) \
    }
#define REAL(number)                         \
    {                                        \
        .type = VALUE_REAL, .real = (number) \
    }
#define TEXT(string)                         \
    {                                        \
        .type = VALUE_TEXT, .text = (string) \
    }

/* The values for ?1, ?2 and so on: VALUES(TEXT(name), INTEGER(id)). */
#define VALUES(...) ((const struct value[]){__VA_ARGS__, {VALUE_END}})

/* The present, in the form that the schema keeps times in. */
#define SQL_NOW "strftime('%Y-%m-%dT%H:%M:%fZ')"

/* Runs a statement for its rows. `values` may be NULL. */
bool sql_query(sqlite3 *connection, const char *sql, const struct value *values, struct into into,
               struct error *err);

/* The same for a statement whose rows are not wanted. */
bool sql_run(sqlite3 *connection, const char *sql, const struct value *values, struct error *err);

/* Leaves the statement prepared for the next call with the same text, since preparing costs more
 * than most reads. A connection that has been used so must be closed by sql_close. */
bool sql_read_kept(sqlite3 *connection, const char *sql, const struct value *values,
                   struct row_reader *reader, struct error *err);
void sql_close(sqlite3 *connection);

/* Runs any number of statements that take no values. */
bool sql_script(sqlite3 *connection, const char *script, struct error *err);

/* Parses the text of a column that holds JSON. NULL gives NULL. */
bool column_parse(const char *text, const char *name, cJSON **out, struct error *err);

/* A write transaction. A commit is true only once it is on disk, and a rollback after it does
 * nothing. */
bool sql_begin(sqlite3 *connection, struct error *err);
bool sql_commit(sqlite3 *connection, struct error *err);
void sql_roll_back(sqlite3 *connection);

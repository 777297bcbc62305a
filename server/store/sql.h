/* One SQL statement with bound values, and its rows as structs or as JSON. */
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

/* Gives an array with an object for each row, keyed by column name. `values` and `rows` may be
 * NULL. */
bool sql_run(sqlite3 *connection, const char *sql, const struct value *values, cJSON **rows,
             struct error *err);

/* As sql_run, but gives the first row, or NULL if there is none. */
bool sql_run_one(sqlite3 *connection, const char *sql, const struct value *values, cJSON **row,
                 struct error *err);

/* What is done with each row that a statement gives. */
struct row_visitor {
    void (*visit)(void *context, sqlite3_stmt *row);
    void *context;
};

/* Appends each to the array, as sql_run does. */
struct row_visitor sql_collector(cJSON *rows);

/* Leaves the statement prepared for the next call with the same text, since preparing costs more
 * than most reads. A connection that has been used so must be closed by sql_close. */
bool sql_visit(sqlite3 *connection, const char *sql, const struct value *values,
               struct row_visitor visitor, struct error *err);
void sql_close(sqlite3 *connection);

/* Runs any number of statements that take no values. */
bool sql_script(sqlite3 *connection, const char *script, struct error *err);

/* An integer column of a row; 0 if it is NULL or there is no row. */
int64_t row_integer(const cJSON *row, const char *column);

/* Parses the text of a column that holds JSON. NULL gives NULL. */
bool column_parse(const char *text, const char *name, cJSON **out, struct error *err);

/* The same in its place. The row and the column may be NULL. */
bool row_expand(cJSON *row, const char *key, struct error *err);

/* A write transaction. The end commits if the work succeeded and rolls back if not; it is true
 * only once the commit is on disk. */
bool sql_begin(sqlite3 *connection, struct error *err);
bool sql_end(sqlite3 *connection, bool succeeded, struct error *err);

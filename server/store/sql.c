#include "server/store/sql.h"

#include <string.h>

#define KEPT_STATEMENTS 128

static bool fail_database(sqlite3 *connection, struct error *err)
{
    int status = sqlite3_errcode(connection);

    if (status == SQLITE_FULL || ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) &&
                                  errno_means_full(sqlite3_system_errno(connection)))) {
        error_set(err, ERROR_FULL,
                  "the judge's disk is full, so nothing was saved: try again once it has room");
        return false;
    }
    return fail_system(err, "database error: %s", sqlite3_errmsg(connection));
}

static int bind_value(sqlite3_stmt *statement, int position, const struct value *value)
{
    if (value->type == VALUE_INTEGER)
        return sqlite3_bind_int64(statement, position, value->integer);
    if (value->type == VALUE_REAL)
        return sqlite3_bind_double(statement, position, value->real);
    return sqlite3_bind_text(statement, position, value->text, -1, SQLITE_STATIC);
}

static bool execute(sqlite3_stmt *statement, const struct value *values, struct row_reader *reader,
                    struct error *err)
{
    int status = SQLITE_OK;

    for (int i = 0; status == SQLITE_OK && values && values[i].type != VALUE_END; i++)
        status = bind_value(statement, i + 1, &values[i]);

    if (status == SQLITE_OK) {
        while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
            if (!row_reader_add(reader, statement, err))
                return false;
        }
    }
    return status == SQLITE_DONE || fail_database(sqlite3_db_handle(statement), err);
}

bool sql_read_kept(sqlite3 *connection, const char *sql, const struct value *values,
                   struct row_reader *reader, struct error *err)
{
    sqlite3_stmt *statement = NULL;
    int passed = 0;

    while ((statement = sqlite3_next_stmt(connection, statement)) &&
           strcmp(sqlite3_sql(statement), sql) != 0)
        passed++;
    if (!statement && sqlite3_prepare_v3(connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                                         NULL) != SQLITE_OK)
        return fail_database(connection, err);

    bool finished = execute(statement, values, reader, err);

    /* The bound texts are the caller's, and a statement that is not reset holds back the log. */
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    if (passed >= KEPT_STATEMENTS)
        sqlite3_finalize(statement);
    return finished;
}

void sql_close(sqlite3 *connection)
{
    for (sqlite3_stmt *kept; connection && (kept = sqlite3_next_stmt(connection, NULL));)
        sqlite3_finalize(kept);
    sqlite3_close(connection);
}

bool sql_query(sqlite3 *connection, const char *sql, const struct value *values, struct into into,
               struct error *err)
{
    struct row_reader reader = {into};
    sqlite3_stmt *statement;

    if (sqlite3_prepare_v2(connection, sql, -1, &statement, NULL) != SQLITE_OK)
        return fail_database(connection, err);

    bool finished = execute(statement, values, &reader, err);
    sqlite3_finalize(statement);
    return row_reader_end(&reader, finished);
}

bool sql_run(sqlite3 *connection, const char *sql, const struct value *values, struct error *err)
{
    return sql_query(connection, sql, values, (struct into){0}, err);
}

bool sql_script(sqlite3 *connection, const char *script, struct error *err)
{
    return sqlite3_exec(connection, script, NULL, NULL, NULL) == SQLITE_OK ||
           fail_database(connection, err);
}

bool column_parse(const char *text, const char *name, cJSON **out, struct error *err)
{
    *out = NULL;
    return !text || json_parse(text, strlen(text), out, err) ||
           fail_system(err, "a stored %s is damaged: %s", name, err->message);
}

bool sql_begin(sqlite3 *connection, struct error *err)
{
    return sql_script(connection, "BEGIN IMMEDIATE", err);
}

bool sql_commit(sqlite3 *connection, struct error *err)
{
    return sql_script(connection, "COMMIT", err);
}

void sql_roll_back(sqlite3 *connection)
{
    if (!sqlite3_get_autocommit(connection))
        sqlite3_exec(connection, "ROLLBACK", NULL, NULL, NULL);
}

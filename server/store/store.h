/* The database, for any number of threads: one connection that writes and a few that read. Other
 * processes may have it open too. The other files here hold the queries. */
#pragma once

#include "server/store/sql.h"

struct store;

/* Opens FOLDER/judge.db, creating and migrating it as needed. */
bool store_open(const char *folder, struct store **out, struct error *err);
void store_close(struct store **store);

#define AUTO_STORE __attribute__((cleanup(store_close)))

/* As sql_query, on what has been committed. Reads never wait for a write. */
bool store_query(struct store *store, const char *sql, const struct value *values, struct into into,
                 struct error *err);

/* Takes the writing connection and starts a transaction. When the variable leaves scope, whatever
 * has not been committed is rolled back, and the connection is given up:
 *
 *     AUTO_TRANSACTION sqlite3 *writer = NULL;
 *
 *     return store_begin(store, &writer, err) && insert(writer, err) && sql_commit(writer, err); */
bool store_begin(struct store *store, sqlite3 **writer, struct error *err);
void store_end(sqlite3 **writer);

#define AUTO_TRANSACTION __attribute__((cleanup(store_end)))

/* As sql_query and sql_run, in a transaction of their own. */
bool store_change(struct store *store, const char *sql, const struct value *values,
                  struct into into, struct error *err);
bool store_write(struct store *store, const char *sql, const struct value *values,
                 struct error *err);

/* The address at which the server last started; NULL if it never has. */
bool store_get_url(struct store *store, char **out, struct error *err);
bool store_set_url(struct store *store, const char *url, struct error *err);

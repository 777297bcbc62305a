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

/* Takes the writing connection and starts a transaction, which store_end (see sql_end) must end:
 *     return store_begin(store, &writer, err) && store_end(store, insert(writer, err), err); */
bool store_begin(struct store *store, sqlite3 **writer, struct error *err);
bool store_end(struct store *store, bool succeeded, struct error *err);

/* As sql_query and sql_run, in a transaction of their own. */
bool store_change(struct store *store, const char *sql, const struct value *values,
                  struct into into, struct error *err);
bool store_write(struct store *store, const char *sql, const struct value *values,
                 struct error *err);

/* The address at which the server last started; NULL if it never has. */
bool store_get_url(struct store *store, char **out, struct error *err);
bool store_set_url(struct store *store, const char *url, struct error *err);

#include "server/store/store.h"

#include "base/file.h"
#include "base/memory.h"
#include "server/store/migrate.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>

#define READER_COUNT 4
#define BUSY_TIMEOUT_MS 10000

struct shared_connection {
    pthread_mutex_t lock;
    sqlite3 *connection;
};

struct store {
    sqlite3 *writer; /* a transaction holds its mutex */
    struct shared_connection readers[READER_COUNT];
    atomic_uint next_reader;
};

/* SQLite would let everyone read a new file; its side files take this one's mode. */
static bool create_private_file(const char *path, struct error *err)
{
    AUTO_CLOSE int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    return descriptor >= 0 || errno == EEXIST || fail_errno(err, "cannot create it");
}

static bool open_connection(const char *path, int flags, sqlite3 **out, struct error *err)
{
    int status = sqlite3_open_v2(path, out, flags, NULL);

    if (status != SQLITE_OK)
        return fail_system(err, "%s", sqlite3_errstr(status));

    /* Otherwise a statement whose plan might depend on a value is prepared anew for each. */
    sqlite3_db_config(*out, SQLITE_DBCONFIG_ENABLE_QPSG, (flags & SQLITE_OPEN_READONLY) != 0, NULL);
    sqlite3_busy_timeout(*out, BUSY_TIMEOUT_MS);
    return true;
}

/* Two processes that switch a new database to WAL at once get SQLITE_BUSY with no wait. */
static bool enable_wal(sqlite3 *writer, struct error *err)
{
    const int pause_ms = 20;

    for (int waited = 0; !sql_script(writer, "PRAGMA journal_mode = WAL", err);
         waited += pause_ms) {
        if (sqlite3_errcode(writer) != SQLITE_BUSY || waited > BUSY_TIMEOUT_MS)
            return false;
        sqlite3_sleep(pause_ms);
    }
    return true;
}

static bool open_connections(struct store *store, const char *path, struct error *err)
{
    if (!create_private_file(path, err) ||
        !open_connection(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_FULLMUTEX, &store->writer, err))
        return false;

    sqlite3 *writer = store->writer;
    int version;

    if (!migrate_check(writer, migration_files, &version, err)) {
        sqlite3_db_config(writer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        return false;
    }

    if (!enable_wal(writer, err) ||
        !sql_script(writer, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON", err) ||
        !migrate(writer, migration_files, err))
        return false;

    for (size_t i = 0; i < READER_COUNT; i++) {
        if (!open_connection(path, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                             &store->readers[i].connection, err))
            return false;
    }
    return true;
}

bool store_open(const char *folder, struct store **out, struct error *err)
{
    /* Counting its memory takes a lock that all threads share. Only a first call has any effect. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    if (!directory_create(folder, 0700, err))
        return false;

    AUTO_FREE char *path = xformat("%s/judge.db", folder);
    struct store *store = xcalloc(1, sizeof *store);

    for (size_t i = 0; i < READER_COUNT; i++)
        pthread_mutex_init(&store->readers[i].lock, NULL);

    if (!open_connections(store, path, err)) {
        store_close(&store);
        return fail_within(err, "%s", path);
    }
    *out = store;
    return true;
}

void store_close(struct store **store)
{
    if (!*store)
        return;

    /* The writer goes last, so that it can fold the log into the database. */
    for (size_t i = 0; i < READER_COUNT; i++) {
        sql_close((*store)->readers[i].connection);
        pthread_mutex_destroy(&(*store)->readers[i].lock);
    }
    sql_close((*store)->writer);

    free(*store);
    *store = NULL;
}

/* The first that is free, as its cache is the warmest, and so that a slow query holds up nobody. */
static struct shared_connection *take_reader(struct store *store)
{
    for (size_t i = 0; i < READER_COUNT; i++) {
        if (pthread_mutex_trylock(&store->readers[i].lock) == 0)
            return &store->readers[i];
    }

    struct shared_connection *reader = &store->readers[store->next_reader++ % READER_COUNT];
    pthread_mutex_lock(&reader->lock);
    return reader;
}

bool store_query(struct store *store, const char *sql, const struct value *values, struct into into,
                 struct error *err)
{
    struct row_reader rows = {into};
    struct shared_connection *reader = take_reader(store);
    bool succeeded = sql_read_kept(reader->connection, sql, values, &rows, err);

    pthread_mutex_unlock(&reader->lock);
    return row_reader_end(&rows, succeeded);
}

bool store_begin(struct store *store, sqlite3 **writer, struct error *err)
{
    sqlite3_mutex_enter(sqlite3_db_mutex(store->writer));
    *writer = store->writer;
    return sql_begin(*writer, err);
}

void store_end(sqlite3 **writer)
{
    if (!*writer)
        return;

    sql_roll_back(*writer);
    sqlite3_mutex_leave(sqlite3_db_mutex(*writer));
}

bool store_change(struct store *store, const char *sql, const struct value *values,
                  struct into into, struct error *err)
{
    struct row_reader rows = {into};
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    return store_begin(store, &writer, err) &&
           row_reader_end(&rows, sql_read_kept(writer, sql, values, &rows, err) &&
                                     sql_commit(writer, err));
}

bool store_write(struct store *store, const char *sql, const struct value *values,
                 struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    return store_begin(store, &writer, err) && sql_run(writer, sql, values, err) &&
           sql_commit(writer, err);
}

bool store_get_url(struct store *store, char **out, struct error *err)
{
    return store_query(store, "SELECT value FROM settings WHERE name = 'url'", NULL, into_text(out),
                       err);
}

bool store_set_url(struct store *store, const char *url, struct error *err)
{
    return store_write(store, "REPLACE INTO settings (name, value) VALUES ('url', ?1)",
                       VALUES(TEXT(url)), err);
}

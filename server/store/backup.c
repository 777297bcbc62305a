#include "server/store/backup.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "server/store/migrate.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DATABASE "judge.db"
#define BUSY_TIMEOUT_MS 10000

/* A database's files. SQLite would apply a log that was left behind to whatever took the name. */
static const char *const endings[] = {"", "-wal", "-journal", "-shm"};

static const struct row_field backup_fields[] = {
    FIELD(struct backup, bytes),
    FIELD(struct backup, schema),
    FIELD(struct backup, users),
    FIELD(struct backup, submissions),
    {0},
};

static void disconnect(sqlite3 **connection)
{
    sqlite3_close(*connection);
}

#define AUTO_CONNECTION __attribute__((cleanup(disconnect)))

static void discard(char **draft)
{
    if (*draft)
        unlink(*draft);
    free(*draft);
}

/* The path of a copy that has no proper name yet. */
#define AUTO_DRAFT __attribute__((cleanup(discard)))

static bool connect_to(const char *path, int access, sqlite3 **out, struct error *err)
{
    /* To SQLite, "file:x" and ":memory:" are not the names of files. */
    AUTO_FREE char *plain = xformat("%s%s", path[0] == '/' ? "" : "./", path);

    if (sqlite3_open_v2(plain, out, access, NULL) != SQLITE_OK) {
        errno = sqlite3_system_errno(*out);
        return fail_errno(err, "cannot open %s", path);
    }
    sqlite3_busy_timeout(*out, BUSY_TIMEOUT_MS);
    return true;
}

static bool open_original(const char *path, sqlite3 **out, struct error *err)
{
    struct stat status;
    int version;

    if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
        error_set_errno(err, "cannot read %s", path);
        return fail_input(err, "%s", err->message);
    }
    if (!S_ISREG(status.st_mode))
        return fail_input(err, "%s is not a regular file", path);
    if (!connect_to(path, SQLITE_OPEN_READONLY, out, err))
        return false;
    if (migrate_version(*out, migration_files, &version, err))
        return true;

    if (sqlite3_errcode(*out) == SQLITE_CORRUPT)
        return fail_input(err, "%s is damaged or cut short", path);
    return fail_within(err, "%s", path);
}

/* In one step, which is one read transaction: with more, each write would start it again. */
static bool copy_pages(sqlite3 *original, const char *draft, struct error *err)
{
    AUTO_CONNECTION sqlite3 *copy = NULL;

    if (!connect_to(draft, SQLITE_OPEN_READWRITE, &copy, err) ||
        !sql_script(copy, "PRAGMA journal_mode = OFF; PRAGMA locking_mode = EXCLUSIVE", err))
        return false;

    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", original, "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);

    sqlite3_backup_finish(backup);
    if (status != SQLITE_DONE)
        return fail_system(err, "cannot write %s: %s", draft, sqlite3_errstr(status));

    /* Out of WAL mode, it is one file that can be read from a folder that cannot be written. */
    return sql_script(copy, "PRAGMA journal_mode = DELETE", err);
}

static bool check_copy(const char *draft, const char *original_path, struct backup *summary,
                       struct error *err)
{
    AUTO_CONNECTION sqlite3 *copy = NULL;
    AUTO_FREE char *finding = NULL;

    if (!connect_to(draft, SQLITE_OPEN_READONLY, &copy, err))
        return false;
    if (!sql_query(copy, "PRAGMA integrity_check(1)", NULL, into_text(&finding), err) &&
        sqlite3_errcode(copy) != SQLITE_CORRUPT)
        return false;
    if (!finding || !string_equal(finding, "ok"))
        return fail_input(err, "%s is damaged: %s", original_path,
                          finding ? finding : "its pages are malformed");

    return sql_query(copy,
                     "SELECT page_count * page_size AS bytes, user_version AS schema,"
                     " (SELECT count(*) FROM users) AS users,"
                     " (SELECT count(*) FROM submissions) AS submissions"
                     " FROM pragma_page_count, pragma_page_size, pragma_user_version",
                     NULL, into_row(backup_fields, summary), err);
}

/* A checked copy, beside the `file` that it is to become. */
static bool make_draft(sqlite3 *original, const char *file, char **draft, struct backup *summary,
                       struct error *err)
{
    AUTO_FREE char *path = xformat("%s.partial-XXXXXX", file);
    int descriptor = mkostemp(path, O_CLOEXEC);

    if (descriptor < 0) {
        error_set_errno(err, "cannot write %s", file);
        return err->kind != ERROR_FULL && fail_input(err, "%s", err->message);
    }
    close(descriptor);
    *draft = xstrdup(path);

    if (!copy_pages(original, path, err) || !file_sync(path, err) ||
        !check_copy(path, sqlite3_db_filename(original, "main"), summary, err))
        return false;

    snprintf(summary->file, sizeof summary->file, "%s", file);
    return true;
}

static bool publish(const char *draft, const char *file, struct error *err)
{
    AUTO_FREE char *folder = path_parent(file);

    if (!file_rename_new(draft, file))
        return fail_errno(err, "cannot write %s", file);
    return file_sync(folder, err);
}

/* The first of a database's files that exists, the caller's to free; or NULL. */
static char *find_any_file(const char *database)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        AUTO_FREE char *path = xformat("%s%s", database, endings[i]);
        struct stat status;

        if (lstat(path, &status) == 0)
            return xstrdup(path);
    }
    return NULL;
}

bool backup_take(const char *folder, const char *file, struct backup *out, struct error *err)
{
    AUTO_FREE char *database = xformat("%s/" DATABASE, folder);
    AUTO_FREE char *obstacle = find_any_file(file);
    AUTO_CONNECTION sqlite3 *original = NULL;
    AUTO_DRAFT char *draft = NULL;

    if (obstacle)
        return fail_input(err, "%s exists, and a backup replaces nothing: choose another name",
                          obstacle);
    if (!file_exists(database) && errno == ENOENT)
        return fail_input(err, "there is no database in %s: --data names the data folder", folder);
    return open_original(database, &original, err) &&
           make_draft(original, file, &draft, out, err) && publish(draft, file, err);
}

/* Root may restore for a server that runs as the folder's owner. */
static bool give_to_owner(const char *folder, const char *path, struct error *err)
{
    struct stat status;

    return geteuid() != 0 ||
           (stat(folder, &status) == 0 && lchown(path, status.st_uid, status.st_gid) == 0) ||
           fail_errno(err, "cannot give %s to the owner of %s", path, folder);
}

static bool lock_out_servers(const char *folder, int *lock, struct error *err)
{
    AUTO_FREE char *path = xformat("%s/server.lock", folder);

    if (file_try_lock(path, lock, err))
        return give_to_owner(folder, path, err);
    return errno == EWOULDBLOCK &&
           fail_input(err, "a server is using %s: stop it, and then restore", folder);
}

static bool move_database(const char *from_folder, const char *to_folder, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        AUTO_FREE char *from = xformat("%s/" DATABASE "%s", from_folder, endings[i]);
        AUTO_FREE char *to = xformat("%s/" DATABASE "%s", to_folder, endings[i]);

        if (!file_rename_new(from, to) && errno != ENOENT)
            return fail_errno(err, "cannot move %s to %s", from, to_folder);
    }
    return file_sync(to_folder, err);
}

/* Without opening it, since it may be damaged, or a newer release's. */
static bool set_aside(const char *folder, char **kept, struct error *err)
{
    time_t now = time(NULL);
    struct tm parts;
    char stamp[32];

    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &parts));
    *kept = xformat("%s/replaced-%s-XXXXXX", folder, stamp);
    if (!mkdtemp(*kept))
        return fail_errno(err, "cannot create a folder in %s", folder);

    return give_to_owner(folder, *kept, err) && move_database(folder, *kept, err);
}

bool backup_restore(const char *file, const char *folder, struct backup *out, struct error *err)
{
    AUTO_FREE char *database = xformat("%s/" DATABASE, folder);
    AUTO_CLOSE int lock = -1;
    AUTO_CONNECTION sqlite3 *original = NULL;
    AUTO_DRAFT char *draft = NULL;
    AUTO_FREE char *kept = NULL;

    if (!open_original(file, &original, err) || !directory_create(folder, 0700, err) ||
        !lock_out_servers(folder, &lock, err) ||
        !make_draft(original, database, &draft, out, err) || !give_to_owner(folder, draft, err))
        return false;

    AUTO_FREE char *present = find_any_file(database);
    if ((present && !set_aside(folder, &kept, err)) || !publish(draft, database, err))
        return kept && directory_exists(kept) &&
               fail_system(err, "%s; what has been moved so far is in %s", err->message, kept);

    snprintf(out->replaced, sizeof out->replaced, "%s", kept ? kept : "");
    return true;
}

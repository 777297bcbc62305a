#include "server/operating/status.h"

#include "base/memory.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#define LIST_LENGTH 20

/* ?1 is the usual device, which has a row even when nothing waits for it. */
static const char queues_sql[] =
    "SELECT device, queued, running,"
    " coalesce((SELECT max(0, round((julianday() - julianday(created_at)) * 86400, 1))"
    "  FROM submissions WHERE id = first), 0) AS oldest_wait_seconds"
    " FROM (SELECT iif(wanted = '', ?1, wanted) AS device, sum(queued) AS queued,"
    "  sum(running) AS running, min(first) AS first FROM ("
    "   SELECT '' AS wanted, 0 AS queued, 0 AS running, NULL AS first"
    "   UNION ALL SELECT wanted_device, count(*), 0, min(id) FROM submissions"
    "    INDEXED BY submissions_queued WHERE status = 'queued' GROUP BY wanted_device"
    "   UNION ALL SELECT wanted_device, 0, 1, NULL FROM submissions"
    "    INDEXED BY submissions_running WHERE status = 'running')"
    "  GROUP BY 1)"
    " ORDER BY device";

static const char background_sql[] =
    "SELECT (SELECT count(*) FROM revisions WHERE status = 'queued') AS checks,"
    " (SELECT count(*) FROM regradings WHERE status = 'queued') AS regradings";

static const char next_up_sql[] =
    "SELECT s.id, users.name AS user, problem,"
    " iif(wanted_device = '', ?1, wanted_device) AS device, s.created_at"
    " FROM (SELECT id FROM submissions INDEXED BY submissions_queued WHERE status = 'queued'"
    "  ORDER BY turn, id LIMIT ?2)"
    " JOIN submissions AS s USING (id) JOIN users ON users.id = user_id ORDER BY turn, s.id";

static const char errors_sql[] =
    "SELECT s.id, users.name AS user, problem, device, finished_at,"
    " coalesce(iif(json_valid(result), json_extract(result, '$.message'), NULL), '') AS message"
    " FROM submissions AS s INDEXED BY submissions_judge_errors"
    " JOIN users ON users.id = user_id LEFT JOIN results ON submission_id = s.id"
    " WHERE verdict = 'judge_error' ORDER BY finished_at DESC LIMIT ?1";

static bool add_rows(const struct site *site, cJSON *status, const char *key, const char *sql,
                     const struct value *values, struct error *err)
{
    cJSON *rows;

    if (!store_read(site->store, sql, values, &rows, err))
        return false;

    cJSON_AddItemToObject(status, key, rows);
    return true;
}

static double file_size(const char *path)
{
    struct stat file;

    return stat(path, &file) == 0 ? (double)file.st_size : 0;
}

static bool add_storage(const struct site *site, cJSON *status, struct error *err)
{
    AUTO_JSON cJSON *database = NULL;
    struct statvfs disk;

    if (!store_read_one(site->store, "PRAGMA database_list", NULL, &database, err))
        return false;

    const char *path = json_string(database, "file", "");
    if (statvfs(path, &disk) != 0)
        return fail_errno(err, "cannot measure the disk of %s", path);

    AUTO_FREE char *journal = xformat("%s-wal", path);
    cJSON *storage = cJSON_AddObjectToObject(status, "storage");
    json_add_number(storage, "database_bytes", file_size(path) + file_size(journal));
    json_add_number(storage, "disk_free_bytes", (double)disk.f_bavail * (double)disk.f_frsize);
    json_add_number(storage, "disk_bytes", (double)disk.f_blocks * (double)disk.f_frsize);
    return true;
}

bool status_add_figures(const struct site *site, cJSON *status, struct error *err)
{
    const char *usual = queue_device(site->queue)->name;
    cJSON *background;

    json_add_string(status, "version", JUDGE_VERSION);
    if (!add_rows(site, status, "queues", queues_sql, VALUES(TEXT(usual)), err) ||
        !store_read_one(site->store, background_sql, NULL, &background, err))
        return false;

    cJSON_AddItemToObject(status, "workers", queue_workers(site->queue));
    cJSON_AddItemToObject(status, "background", background);
    return add_storage(site, status, err);
}

bool status_add_lists(const struct site *site, cJSON *status, struct error *err)
{
    const char *usual = queue_device(site->queue)->name;

    return add_rows(site, status, "next_up", next_up_sql, VALUES(TEXT(usual), INTEGER(LIST_LENGTH)),
                    err) &&
           add_rows(site, status, "judge_errors", errors_sql, VALUES(INTEGER(LIST_LENGTH)), err);
}

int status_count_workers(const cJSON *status, const char *device, const char *state)
{
    const cJSON *worker;
    int count = 0;

    cJSON_ArrayForEach (worker, json_member(status, "workers"))
        count += json_string_is(worker, "device", device) && json_string_is(worker, "state", state);
    return count;
}

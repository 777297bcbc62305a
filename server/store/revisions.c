#include "server/store/revisions.h"

#include "base/memory.h"

#define SELECT_REVISION                                                                      \
    "SELECT id, problem, origin, path, (SELECT name FROM users WHERE id = user_id) AS user," \
    " status, version, error, created_at, finished_at"

#define LATEST_IDS "(SELECT max(id) FROM revisions WHERE NOT withdrawn GROUP BY problem, origin)"
#define OF_FOLDER " problem = ?1 AND origin = 'folder' AND NOT withdrawn"

bool revision_add_push(struct store *store, const struct new_revision *revision, int64_t *id,
                       struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_write(store,
                     "INSERT INTO revisions (problem, origin, user_id, status, version, packed)"
                     " VALUES (?1, 'push', ?2, 'queued', ?3, ?4) RETURNING id",
                     VALUES(TEXT(revision->problem), INTEGER(revision->user_id),
                            TEXT(revision->version), TEXT(revision->packed)),
                     &row, err))
        return false;

    *id = row_integer(row, "id");
    return true;
}

static bool insert_file(sqlite3 *writer, const struct new_revision *revision, struct error *err)
{
    AUTO_JSON cJSON *latest = NULL;

    if (!sql_run_one(writer,
                     "SELECT packed IS ?2 AND (packed IS NOT NULL OR error IS ?3) AS same"
                     " FROM revisions WHERE" OF_FOLDER " ORDER BY id DESC LIMIT 1",
                     VALUES(TEXT(revision->problem), TEXT(revision->packed), TEXT(revision->error)),
                     &latest, err))
        return false;
    if (row_integer(latest, "same"))
        return true;

    return sql_run(writer,
                   "DELETE FROM revisions WHERE" OF_FOLDER " AND status = 'queued' AND NOT fit",
                   VALUES(TEXT(revision->problem)), NULL, err) &&
           sql_run(writer,
                   "INSERT INTO revisions"
                   " (problem, origin, path, status, version, packed, error, fit)"
                   " VALUES (?1, 'folder', ?2, iif(?4 IS NULL, 'refused', 'queued'), ?3, ?4, ?5,"
                   "  ?6 AND ?4 IS NOT NULL"
                   "  AND NOT EXISTS (SELECT 1 FROM revisions WHERE" OF_FOLDER " AND fit))",
                   VALUES(TEXT(revision->problem), TEXT(revision->path), TEXT(revision->version),
                          TEXT(revision->packed), TEXT(revision->error),
                          INTEGER(revision->trusted)),
                   NULL, err);
}

bool revision_add_file(struct store *store, const struct new_revision *revision, struct error *err)
{
    sqlite3 *writer;

    return store_begin(store, &writer, err) &&
           store_end(store, insert_file(writer, revision, err), err);
}

bool revisions_withdraw(struct store *store, const char *problem, const char *origin, bool *found,
                        struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_write(store,
                     "UPDATE revisions SET withdrawn = 1"
                     " WHERE problem = ?1 AND origin = ?2 AND NOT withdrawn RETURNING id",
                     VALUES(TEXT(problem), TEXT(origin)), &row, err))
        return false;

    *found = row != NULL;
    return true;
}

bool revisions_read_in_force(struct store *store, cJSON **out, struct error *err)
{
    return store_read(store,
                      "SELECT id, problem, origin, packed FROM revisions WHERE id IN"
                      " (SELECT max(id) FROM revisions WHERE NOT withdrawn AND fit"
                      "  GROUP BY problem, origin)"
                      " ORDER BY origin = 'push'",
                      NULL, out, err);
}

bool revisions_read_latest(struct store *store, cJSON **out, struct error *err)
{
    return store_read(store,
                      SELECT_REVISION " FROM revisions WHERE id IN " LATEST_IDS
                                      " ORDER BY problem, origin DESC",
                      NULL, out, err);
}

bool revision_read(struct store *store, int64_t id, cJSON **out, struct error *err)
{
    return store_read_one(store, SELECT_REVISION ", result FROM revisions WHERE id = ?1",
                          VALUES(INTEGER(id)), out, err) &&
           row_expand(*out, "result", err);
}

bool revision_read_packed(struct store *store, int64_t id, cJSON **out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store, "SELECT packed FROM revisions WHERE id = ?1 AND packed IS NOT NULL",
                        VALUES(INTEGER(id)), &row, err) ||
        !row_expand(row, "packed", err))
        return false;

    *out = cJSON_DetachItemFromObjectCaseSensitive(row, "packed");
    return true;
}

#define CLAIM(choice)                                                                  \
    "UPDATE revisions SET status = 'running' WHERE status = 'queued' AND id = " choice \
    " RETURNING id, problem, failures, packed"

bool revision_claim(struct store *store, bool even_fit, cJSON **out, struct error *err)
{
    return store_write(
               store,
               CLAIM("(SELECT min(id) FROM revisions WHERE status = 'queued' AND fit <= ?1)"),
               VALUES(INTEGER(even_fit)), out, err) &&
           row_expand(*out, "packed", err);
}

bool revision_reclaim(struct store *store, int64_t id, cJSON **out, struct error *err)
{
    return store_write(store, CLAIM("?1"), VALUES(INTEGER(id)), out, err) &&
           row_expand(*out, "packed", err);
}

bool revision_retry(struct store *store, int64_t id, struct error *err)
{
    return store_write(store,
                       "UPDATE revisions SET status = 'queued', failures = failures + 1"
                       " WHERE id = ?1 AND status = 'running'",
                       VALUES(INTEGER(id)), NULL, err);
}

bool revision_release(struct store *store, int64_t id, struct error *err)
{
    return store_write(
        store, "UPDATE revisions SET status = 'queued' WHERE id = ?1 AND status = 'running'",
        VALUES(INTEGER(id)), NULL, err);
}

bool revisions_requeue(struct store *store, struct error *err)
{
    return store_write(store,
                       "UPDATE revisions SET status = 'queued', failures = 0, finished_at = NULL,"
                       " error = NULL, result = NULL WHERE status = 'running'"
                       " OR (status = 'refused' AND origin = 'folder' AND packed IS NOT NULL"
                       "  AND id IN " LATEST_IDS ")",
                       NULL, NULL, err);
}

bool revision_finish(struct store *store, int64_t id, const cJSON *result, const char *error,
                     struct error *err)
{
    AUTO_FREE char *json = result ? json_print(result) : NULL;

    return store_write(store,
                       "UPDATE revisions SET status = iif(?3 IS NULL, 'passed', 'refused'),"
                       " fit = fit OR ?3 IS NULL, finished_at = " SQL_NOW ","
                       " result = ?2, error = ?3 WHERE id = ?1",
                       VALUES(INTEGER(id), TEXT(json), TEXT(error)), NULL, err);
}

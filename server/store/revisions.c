#include "server/store/revisions.h"

#include "base/memory.h"

#define SELECT_REVISION                                                                      \
    "SELECT id, problem, origin, path, (SELECT name FROM users WHERE id = user_id) AS user," \
    " status, version, error, created_at, finished_at"

#define LATEST_IDS "(SELECT max(id) FROM revisions WHERE NOT withdrawn GROUP BY problem, origin)"
#define OF_FOLDER " problem = ?1 AND origin = 'folder' AND NOT withdrawn"

const char *const origin_names[] = {"built-in", "folder", "push", NULL};
const char *const revision_status_names[] = {"queued", "running", "passed", "refused", NULL};

static const struct row_field revision_fields[] = {
    FIELD(struct revision, id),
    FIELD(struct revision, problem),
    CHOICE_FIELD(struct revision, origin, origin_names),
    FIELD(struct revision, path),
    FIELD(struct revision, user),
    CHOICE_FIELD(struct revision, status, revision_status_names),
    FIELD(struct revision, version),
    FIELD(struct revision, error),
    FIELD(struct revision, created_at),
    FIELD(struct revision, finished_at),
    FIELD(struct revision, packed),
    FIELD(struct revision, result),
    {0},
};

bool revision_add_push(struct store *store, const struct new_revision *revision, int64_t *id,
                       struct error *err)
{
    return store_change(store,
                        "INSERT INTO revisions (problem, origin, user_id, status, version, packed)"
                        " VALUES (?1, 'push', ?2, 'queued', ?3, ?4) RETURNING id",
                        VALUES(TEXT(revision->problem), INTEGER(revision->user_id),
                               TEXT(revision->version), TEXT(revision->packed)),
                        into_integer(id), err);
}

bool revision_add_file(struct store *store, const struct new_revision *revision, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;
    bool is_same;

    if (!store_begin(store, &writer, err) ||
        !sql_query(writer,
                   "SELECT packed IS ?2 AND (packed IS NOT NULL OR error IS ?3)"
                   " FROM revisions WHERE" OF_FOLDER " ORDER BY id DESC LIMIT 1",
                   VALUES(TEXT(revision->problem), TEXT(revision->packed), TEXT(revision->error)),
                   into_bool(&is_same), err))
        return false;
    if (is_same)
        return true;

    return sql_run(writer,
                   "DELETE FROM revisions WHERE" OF_FOLDER " AND status = 'queued' AND NOT fit",
                   VALUES(TEXT(revision->problem)), err) &&
           sql_run(writer,
                   "INSERT INTO revisions"
                   " (problem, origin, path, status, version, packed, error, fit)"
                   " VALUES (?1, 'folder', ?2, iif(?4 IS NULL, 'refused', 'queued'), ?3, ?4, ?5,"
                   "  ?6 AND ?4 IS NOT NULL"
                   "  AND NOT EXISTS (SELECT 1 FROM revisions WHERE" OF_FOLDER " AND fit))",
                   VALUES(TEXT(revision->problem), TEXT(revision->path), TEXT(revision->version),
                          TEXT(revision->packed), TEXT(revision->error),
                          INTEGER(revision->trusted)),
                   err) &&
           sql_commit(writer, err);
}

bool revisions_withdraw(struct store *store, const char *problem, enum origin origin, bool *found,
                        struct error *err)
{
    return store_change(store,
                        "UPDATE revisions SET withdrawn = 1"
                        " WHERE problem = ?1 AND origin = ?2 AND NOT withdrawn RETURNING id",
                        VALUES(TEXT(problem), TEXT(origin_names[origin])), into_bool(found), err);
}

bool revisions_read_in_force(struct store *store, struct revision **out, size_t *count,
                             struct error *err)
{
    return store_query(store,
                       SELECT_REVISION ", packed FROM revisions WHERE id IN"
                                       " (SELECT max(id) FROM revisions WHERE NOT withdrawn AND fit"
                                       "  GROUP BY problem, origin)"
                                       " ORDER BY origin = 'push'",
                       NULL, into_rows(revision_fields, out, count), err);
}

bool revisions_read_latest(struct store *store, struct revision **out, size_t *count,
                           struct error *err)
{
    return store_query(store,
                       SELECT_REVISION " FROM revisions WHERE id IN " LATEST_IDS
                                       " ORDER BY problem, origin DESC",
                       NULL, into_rows(revision_fields, out, count), err);
}

bool revisions_count_refused(struct store *store, int64_t *out, struct error *err)
{
    return store_query(
        store, "SELECT count(*) FROM revisions WHERE status = 'refused' AND id IN " LATEST_IDS,
        NULL, into_integer(out), err);
}

bool revision_read(struct store *store, int64_t id, struct revision **out, struct error *err)
{
    return store_query(store, SELECT_REVISION ", result FROM revisions WHERE id = ?1",
                       VALUES(INTEGER(id)), into_rows(revision_fields, out, NULL), err);
}

bool revision_read_packed(struct store *store, int64_t id, cJSON **out, struct error *err)
{
    AUTO_FREE char *packed = NULL;

    return store_query(store, "SELECT packed FROM revisions WHERE id = ?1", VALUES(INTEGER(id)),
                       into_text(&packed), err) &&
           column_parse(packed, "packed", out, err);
}

bool revisions_requeue(struct store *store, struct error *err)
{
    return store_write(store,
                       "UPDATE revisions SET status = 'queued', failures = 0, finished_at = NULL,"
                       " error = NULL, result = NULL WHERE status = 'running'"
                       " OR (status = 'refused' AND origin = 'folder' AND packed IS NOT NULL"
                       "  AND id IN " LATEST_IDS ")",
                       NULL, err);
}

bool revision_finish(struct store *store, int64_t id, const struct result *result,
                     const char *error, struct error *err)
{
    AUTO_FREE char *json = result ? result_print(result) : NULL;

    return store_write(store,
                       "UPDATE revisions SET status = iif(?3 IS NULL, 'passed', 'refused'),"
                       " fit = fit OR ?3 IS NULL, finished_at = " SQL_NOW ","
                       " result = ?2, error = ?3 WHERE id = ?1",
                       VALUES(INTEGER(id), TEXT(json), TEXT(error)), err);
}

#include "server/store/claims.h"

#include "base/memory.h"
#include "server/store/revisions.h"

#define OF_SUBMISSION(column) \
    " (SELECT " column " FROM submissions AS s WHERE s.id = submission_id) AS " column
#define SOURCE_OF(id) " (SELECT source FROM sources AS s WHERE s.submission_id = " id ") AS source"

static const struct {
    const char *table;
    const char *columns;
} kinds[CLAIM_KIND_COUNT] = {
    [CLAIM_CHECK] = {"revisions", "problem, packed"},
    [CLAIM_SUBMISSION] = {"submissions", "problem, file_name, run, wants_sass," SOURCE_OF("id")},
    [CLAIM_REGRADING] = {"regradings", OF_SUBMISSION("problem") "," OF_SUBMISSION(
                                           "file_name") "," SOURCE_OF("regradings.submission_id")},
};

static const struct row_field claim_fields[] = {
    FIELD(struct claim, id),     FIELD(struct claim, failures),   FIELD(struct claim, problem),
    FIELD(struct claim, packed), FIELD(struct claim, file_name),  FIELD(struct claim, source),
    FIELD(struct claim, run),    FIELD(struct claim, wants_sass), {0},
};

/* `choice` is a query that gives the row's id. */
static bool claim(struct store *store, enum claim_kind kind, const char *choice,
                  const struct value *values, struct claim **out, struct error *err)
{
    AUTO_FREE char *sql = xformat("UPDATE %s SET status = 'running' WHERE status = 'queued'"
                                  " AND id = (%s) RETURNING id, failures, %s",
                                  kinds[kind].table, choice, kinds[kind].columns);

    return store_change(store, sql, values, into_rows(claim_fields, out, NULL), err);
}

/* Any that name the usual device came before it was that, and so go first. So do those whose device
 * has been withdrawn, which nothing else would take. */
bool claim_submission(struct store *store, const struct claimant *claimant, struct claim **out,
                      struct error *err)
{
    static const char next[] = "SELECT id FROM submissions WHERE status = 'queued'"
                               " AND wanted_device = ?1 ORDER BY turn, id LIMIT 1";
    static const char unoffered[] =
        "SELECT id FROM submissions WHERE status = 'queued' AND wanted_device > ''"
        " AND wanted_device NOT IN (SELECT value FROM json_each(?1)) LIMIT 1";

    if (!claim(store, CLAIM_SUBMISSION, next, VALUES(TEXT(claimant->device)), out, err))
        return false;
    if (*out || !claimant->is_usual)
        return true;

    return claim(store, CLAIM_SUBMISSION, unoffered, VALUES(TEXT(claimant->offered)), out, err) &&
           (*out || claim(store, CLAIM_SUBMISSION, next, VALUES(TEXT("")), out, err));
}

bool claim_regrading(struct store *store, const struct claimant *claimant, struct claim **out,
                     struct error *err)
{
    return claim(
        store, CLAIM_REGRADING,
        "SELECT r.id FROM regradings AS r CROSS JOIN submissions AS s ON s.id = submission_id"
        " WHERE r.status = 'queued' AND (s.device = ?1"
        "  OR (?2 AND s.device NOT IN (SELECT value FROM json_each(?3))))"
        " ORDER BY r.id LIMIT 1",
        VALUES(TEXT(claimant->device), INTEGER(claimant->is_usual), TEXT(claimant->offered)), out,
        err);
}

bool claim_check(struct store *store, bool even_fit, struct claim **out, struct error *err)
{
    return claim(store, CLAIM_CHECK,
                 "SELECT min(id) FROM revisions WHERE status = 'queued' AND fit <= ?1",
                 VALUES(INTEGER(even_fit)), out, err);
}

bool claim_by_id(struct store *store, enum claim_kind kind, int64_t id, struct claim **out,
                 struct error *err)
{
    return claim(store, kind, "?1", VALUES(INTEGER(id)), out, err);
}

bool claim_return(struct store *store, enum claim_kind kind, int64_t id, bool has_failed,
                  struct error *err)
{
    AUTO_FREE char *sql = xformat("UPDATE %s SET status = 'queued', failures = failures + ?2"
                                  " WHERE id = ?1 AND status = 'running'",
                                  kinds[kind].table);

    return store_write(store, sql, VALUES(INTEGER(id), INTEGER(has_failed)), err);
}

bool claims_return_all(struct store *store, struct error *err)
{
    return store_write(store, "UPDATE submissions SET status = 'queued' WHERE status = 'running'",
                       NULL, err) &&
           store_write(store, "UPDATE regradings SET status = 'queued' WHERE status = 'running'",
                       NULL, err) &&
           revisions_requeue(store, err);
}

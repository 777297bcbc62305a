#include "server/store/rejudges.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/store/leaderboard.h"
#include "server/store/models.h"
#include "server/store/submissions.h"

#include <inttypes.h>

#define ADD_REGRADINGS(condition)                                               \
    "INSERT INTO regradings (rejudge_id, submission_id)"                        \
    " SELECT ?1, id FROM submissions WHERE verdict IS NOT NULL AND run IS NULL" \
    " AND " condition " ORDER BY id"

/* Each finished regrading beside what it would replace, or did, and how they differ. */
#define WITH_COMPARED                                                                           \
    "WITH paired AS NOT MATERIALIZED (SELECT rejudge_id, s.id AS submission, user_id, problem," \
    "  r.verdict, r.device, r.model, r.score, unit, message,"                                   \
    "  coalesce(old_verdict, s.verdict) AS old_verdict,"                                        \
    "  coalesce(old_device, s.device) AS old_device,"                                           \
    "  coalesce(old_model, s.model) AS old_model,"                                              \
    "  iif(old_verdict IS NULL, s.score, old_score) AS old_score"                               \
    "  FROM regradings AS r JOIN submissions AS s ON s.id = submission_id"                      \
    "  WHERE r.status = 'done'),"                                                               \
    " marked AS NOT MATERIALIZED (SELECT *, device = old_device AND model != old_model"         \
    "  AND score IS NOT NULL AND old_score IS NOT NULL AS changes_model FROM paired),"          \
    " compared AS NOT MATERIALIZED (SELECT *, CASE"                                             \
    "  WHEN verdict = 'judge_error' THEN 'failed' WHEN verdict != old_verdict THEN 'verdict'"   \
    "  WHEN score IS NOT old_score OR changes_model THEN 'score' END AS change FROM marked)"

/* The regradings of rejudge ?1 that count. The judge's own failure says nothing of a submission. */
#define COUNTING " r.rejudge_id = ?1 AND r.verdict != 'judge_error'"

const char *const rejudge_status_names[] = {"running", "ready", "applied", "discarded", NULL};
const char *const change_kind_names[] = {"verdict", "failed", "score", NULL};

static const struct row_field rejudge_fields[] = {
    FIELD(struct rejudge, id),
    FIELD(struct rejudge, kind),
    FIELD(struct rejudge, subject),
    FIELD(struct rejudge, user),
    CHOICE_FIELD(struct rejudge, status, rejudge_status_names),
    FIELD(struct rejudge, created_at),
    FIELD(struct rejudge, closed_at),
    FIELD(struct rejudge, total),
    FIELD(struct rejudge, done),
    FIELD(struct rejudge, verdicts),
    FIELD(struct rejudge, scores),
    FIELD(struct rejudge, models),
    FIELD(struct rejudge, failed),
    {0},
};

static const struct row_field change_fields[] = {
    FIELD(struct rejudge_change, submission),
    FIELD(struct rejudge_change, user),
    FIELD(struct rejudge_change, problem),
    CHOICE_FIELD(struct rejudge_change, kind, change_kind_names),
    FIELD(struct rejudge_change, before.verdict),
    FIELD(struct rejudge_change, before.device),
    FIELD(struct rejudge_change, before.model),
    FIELD(struct rejudge_change, before.has_score),
    FIELD(struct rejudge_change, before.score.value),
    CHOICE_FIELD(struct rejudge_change, before.score.unit, score_unit_names),
    FIELD(struct rejudge_change, after.verdict),
    FIELD(struct rejudge_change, after.device),
    FIELD(struct rejudge_change, after.model),
    FIELD(struct rejudge_change, after.has_score),
    FIELD(struct rejudge_change, after.score.value),
    CHOICE_FIELD(struct rejudge_change, after.score.unit, score_unit_names),
    FIELD(struct rejudge_change, message),
    {0},
};

bool change_is_of_model(const struct rejudge_change *change)
{
    return change->before.model && change->after.model &&
           !string_equal(change->before.model, change->after.model);
}

static bool insert_regradings(sqlite3 *writer, const struct new_rejudge *rejudge, int64_t id,
                              struct error *err)
{
    if (rejudge->problem)
        return sql_run(writer, ADD_REGRADINGS("problem = ?2"),
                       VALUES(INTEGER(id), TEXT(rejudge->problem)), err);
    if (rejudge->user_id)
        return sql_run(writer, ADD_REGRADINGS("user_id = ?2"),
                       VALUES(INTEGER(id), INTEGER(rejudge->user_id)), err);
    if (rejudge->model)
        return sql_run(writer,
                       ADD_REGRADINGS("model = ?2 AND score IS NOT NULL"
                                      " AND problem IN (SELECT key FROM json_each(?3))"),
                       VALUES(INTEGER(id), TEXT(rejudge->model), TEXT(rejudge->versions)), err);
    return sql_run(
        writer,
        ADD_REGRADINGS("user_id IN (SELECT enrolments.user_id FROM enrolments"
                       "  JOIN assignments USING (course_id) WHERE assignments.id = ?2) AND problem"
                       " IN (SELECT problem FROM assignment_problems WHERE assignment_id = ?2)"),
        VALUES(INTEGER(id), INTEGER(rejudge->assignment_id)), err);
}

bool rejudge_add(struct store *store, const struct new_rejudge *rejudge, int64_t *id,
                 struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;
    const char *kind = rejudge->problem   ? "problem"
                       : rejudge->user_id ? "user"
                       : rejudge->model   ? "model"
                                          : "assignment";

    if (!store_begin(store, &writer, err) ||
        !sql_run(writer, "INSERT INTO rejudges (user_id, kind, subject) VALUES (?1, ?2, ?3)",
                 VALUES(INTEGER(rejudge->started_by), TEXT(kind), TEXT(rejudge->subject)), err))
        return false;

    *id = sqlite3_last_insert_rowid(writer);
    if (!insert_regradings(writer, rejudge, *id, err))
        return false;

    int total = sqlite3_changes(writer);
    if (total == 0)
        return fail_input(err, "the %s \"%s\" has no graded submission to rejudge", kind,
                          rejudge->subject);
    return sql_run(writer, "UPDATE rejudges SET total = ?2 WHERE id = ?1",
                   VALUES(INTEGER(*id), INTEGER(total)), err) &&
           sql_commit(writer, err);
}

bool rejudge_read(struct store *store, int64_t id, struct rejudge **out, struct error *err)
{
    return store_query(
        store,
        WITH_COMPARED
        " SELECT j.id, kind, subject, (SELECT name FROM users WHERE id = j.user_id) AS user,"
        " coalesce(outcome, iif(done < total, 'running', 'ready')) AS status,"
        " created_at, closed_at, total, counts.* FROM rejudges AS j, (SELECT count(*) AS done,"
        "  count(*) FILTER (WHERE change = 'verdict') AS verdicts,"
        "  count(*) FILTER (WHERE change = 'score') AS scores,"
        "  count(*) FILTER (WHERE changes_model) AS models,"
        "  count(*) FILTER (WHERE change = 'failed') AS failed"
        "  FROM compared WHERE rejudge_id = ?1) AS counts WHERE j.id = ?1",
        VALUES(INTEGER(id)), into_rows(rejudge_fields, out, NULL), err);
}

bool rejudge_read_changes(struct store *store, int64_t id, int64_t offset, int64_t limit,
                          struct rejudge_change **out, size_t *count, struct error *err)
{
    return store_query(
        store,
        WITH_COMPARED
        " SELECT submission, (SELECT name FROM users WHERE id = user_id) AS user, problem,"
        " change AS kind, message, old_verdict AS [before.verdict], old_device AS [before.device],"
        " nullif(old_model, '') AS [before.model], old_score IS NOT NULL AS [before.has_score],"
        " old_score AS [before.score.value], (SELECT unit FROM boards"
        "  WHERE problem = c.problem AND device = old_device) AS [before.score.unit],"
        " verdict AS [after.verdict], device AS [after.device], nullif(model, '') AS [after.model],"
        " score IS NOT NULL AS [after.has_score], score AS [after.score.value],"
        " nullif(unit, '') AS [after.score.unit]"
        " FROM compared AS c WHERE rejudge_id = ?1 AND change IS NOT NULL"
        " ORDER BY change != 'verdict', change != 'failed', submission LIMIT ?2 OFFSET ?3",
        VALUES(INTEGER(id), INTEGER(limit), INTEGER(offset)), into_rows(change_fields, out, count),
        err);
}

/* Notes the outcome, and what each submission had until now. */
static bool close_rejudge(sqlite3 *writer, int64_t id, const char *outcome, struct error *err)
{
    AUTO_FREE char *earlier = NULL;

    if (!sql_query(writer, "SELECT outcome FROM rejudges WHERE id = ?1", VALUES(INTEGER(id)),
                   into_text(&earlier), err))
        return false;
    if (earlier)
        return fail_input(err, "rejudge %" PRId64 " has already been %s", id, earlier);

    return sql_run(writer,
                   "UPDATE rejudges SET outcome = ?2, closed_at = " SQL_NOW " WHERE id = ?1",
                   VALUES(INTEGER(id), TEXT(outcome)), err) &&
           sql_run(writer,
                   "UPDATE regradings SET (old_verdict, old_device, old_model, old_score) ="
                   " (SELECT verdict, device, model, score FROM submissions"
                   "  WHERE id = submission_id)"
                   " WHERE rejudge_id = ?1 AND status = 'done'",
                   VALUES(INTEGER(id)), err);
}

static bool drop_results(sqlite3 *writer, int64_t id, struct error *err)
{
    return sql_run(writer, "DELETE FROM regradings WHERE rejudge_id = ?1 AND status != 'done'",
                   VALUES(INTEGER(id)), err) &&
           sql_run(writer, "UPDATE regradings SET result = NULL WHERE rejudge_id = ?1",
                   VALUES(INTEGER(id)), err);
}

static bool check_ready(sqlite3 *writer, int64_t id, const char *versions, struct error *err)
{
    AUTO_FREE char *changed = NULL;
    AUTO_FREE char *outdated = NULL;
    int64_t waiting;

    if (!sql_query(writer,
                   "SELECT count(*) FROM regradings WHERE rejudge_id = ?1 AND status != 'done'",
                   VALUES(INTEGER(id)), into_integer(&waiting), err) ||
        !sql_query(writer,
                   "SELECT problem FROM regradings AS r"
                   " JOIN submissions AS s ON s.id = submission_id WHERE" COUNTING
                   " AND (problem, r.problem_version) NOT IN"
                   " (SELECT key, value FROM json_each(?2)) LIMIT 1",
                   VALUES(INTEGER(id), TEXT(versions)), into_text(&changed), err) ||
        !sql_query(writer,
                   "SELECT model FROM regradings AS r WHERE" COUNTING
                   " AND model NOT IN " SQL_CURRENT_MODELS " LIMIT 1",
                   VALUES(INTEGER(id)), into_text(&outdated), err))
        return false;

    if (waiting > 0)
        return fail_input(err, "rejudge %" PRId64 " is still running, with %" PRId64 " to go", id,
                          waiting);
    if (changed)
        return fail_input(err,
                          "the problem %s has changed since rejudge %" PRId64
                          " graded it: discard this rejudge, and start another",
                          changed, id);
    if (outdated)
        return fail_input(err,
                          "rejudge %" PRId64 " has results of the earlier timing model %s: "
                          "discard it, and start another",
                          id, outdated);
    return true;
}

static bool replace_results(sqlite3 *writer, int64_t id, struct error *err)
{
    static const char *const steps[] = {
        "INSERT INTO earlier_results (submission_id, rejudge_id, result)"
        " SELECT submission_id, ?1, results.result"
        " FROM regradings AS r JOIN results USING (submission_id) WHERE" COUNTING,

        "UPDATE results SET result = r.result FROM regradings AS r"
        " WHERE r.submission_id = results.submission_id AND" COUNTING,

        "UPDATE submissions SET verdict = r.verdict, device = r.device, score = r.score,"
        " model = r.model, problem_version = r.problem_version FROM regradings AS r"
        " WHERE r.submission_id = submissions.id AND" COUNTING,

        "INSERT INTO boards (problem, device, model, version, unit)"
        " SELECT DISTINCT problem, r.device, r.model, r.problem_version, unit"
        " FROM regradings AS r JOIN submissions AS s ON s.id = submission_id"
        " WHERE r.score IS NOT NULL AND" COUNTING " ON CONFLICT DO NOTHING",
    };

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!sql_run(writer, steps[i], VALUES(INTEGER(id)), err))
            return false;
    }
    return true;
}

static bool mend_boards(sqlite3 *writer, int64_t id, struct error *err)
{
    struct entrant {
        int64_t user_id;
        const char *problem;
        const char *version;
    };
    static const struct row_field fields[] = {FIELD(struct entrant, user_id),
                                              FIELD(struct entrant, problem),
                                              FIELD(struct entrant, version),
                                              {0}};
    AUTO_FREE struct entrant *entrants = NULL;
    size_t count;

    if (!sql_query(writer,
                   "SELECT DISTINCT user_id, problem, r.problem_version AS version"
                   " FROM regradings AS r JOIN submissions AS s ON s.id = submission_id"
                   " WHERE" COUNTING,
                   VALUES(INTEGER(id)), into_rows(fields, &entrants, &count), err))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (!leaderboard_reenter(writer, entrants[i].user_id, entrants[i].problem,
                                 entrants[i].version, err))
            return false;
    }
    return true;
}

bool rejudge_apply(struct store *store, int64_t id, const char *versions, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    return store_begin(store, &writer, err) && close_rejudge(writer, id, "applied", err) &&
           check_ready(writer, id, versions, err) && replace_results(writer, id, err) &&
           mend_boards(writer, id, err) && drop_results(writer, id, err) && sql_commit(writer, err);
}

bool rejudge_discard(struct store *store, int64_t id, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    return store_begin(store, &writer, err) && close_rejudge(writer, id, "discarded", err) &&
           drop_results(writer, id, err) && sql_commit(writer, err);
}

bool regrading_finish(struct store *store, int64_t id, const struct result *result,
                      struct error *err)
{
    const char *unit = result->score ? score_unit_name(result->score->unit) : "";
    AUTO_FREE char *json = result_print(result);

    return store_write(
        store,
        "UPDATE regradings SET status = 'done', verdict = ?2, device = ?3,"
        " model = ?4, problem_version = ?5, score = iif(?6, ?7, NULL), unit = ?8,"
        " message = ?9, result = ?10 WHERE id = ?1 AND status = 'running'",
        VALUES(INTEGER(id), RESULT_VALUES(result), TEXT(unit), TEXT(result->message), TEXT(json)),
        err);
}

#include "server/store/submissions.h"

#include "base/memory.h"
#include "runner/core/verdict.h"
#include "server/store/leaderboard.h"

#include <inttypes.h>

/* A guess: when a place comes free depends on everyone's work. */
#define UNFINISHED_RETRY_SECONDS 10

static bool check_quota(sqlite3 *writer, const struct user *user, struct quota quota,
                        struct receipt *receipt, struct error *err)
{
    struct usage {
        int unfinished;
        int wait;
    };
    static const struct row_field fields[] = {
        FIELD(struct usage, unfinished), FIELD(struct usage, wait), {0}};
    AUTO_FREE struct usage *usage = NULL;

    if (!sql_query(writer,
                   "SELECT (SELECT count(*) FROM submissions INDEXED BY submissions_unfinished"
                   "  WHERE user_id = ?1 AND status != 'done') AS unfinished,"
                   " (SELECT strftime('%s', created_at) + 3601 - strftime('%s') FROM submissions"
                   "  WHERE id = (SELECT id FROM submissions WHERE user_id = ?1 AND ?2 > 0"
                   "   ORDER BY id DESC LIMIT 1 OFFSET ?2 - 1)) AS wait",
                   VALUES(INTEGER(user->id), INTEGER(quota.hourly)),
                   into_rows(fields, &usage, NULL), err))
        return false;

    if (usage->wait > 0) {
        receipt->retry_after = usage->wait;
        return fail_input(err,
                          "this was not submitted: you have sent %d in the last hour, which is the "
                          "limit. Try again in %d min",
                          quota.hourly, (receipt->retry_after + 59) / 60);
    }
    if (quota.unfinished > 0 && usage->unfinished >= quota.unfinished) {
        receipt->retry_after = UNFINISHED_RETRY_SECONDS;
        return fail_input(err,
                          "this was not submitted: %d of yours are waiting to be graded, which is "
                          "the limit. Try again when one is done",
                          quota.unfinished);
    }
    return true;
}

/* Its turn follows both the one that is being served and the user's last. So it waits for at most
 * two of any other user's, and no stream of newcomers can hold a turn open. */
static bool insert_rows(sqlite3 *writer, const struct user *user,
                        const struct new_submission *submission, const char *run, int64_t *id,
                        struct error *err)
{
    if (!sql_run(writer,
                 "INSERT INTO submissions"
                 " (user_id, problem, file_name, run, request_key, wanted_device, wants_sass, turn)"
                 " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, 1 + max("
                 "  coalesce((SELECT min(turn) FROM submissions"
                 "   WHERE status = 'queued' AND wanted_device = ?6), 0),"
                 "  coalesce((SELECT max(turn) FROM submissions INDEXED BY submissions_unfinished"
                 "   WHERE status = 'queued' AND status != 'done' AND user_id = ?1"
                 "   AND wanted_device = ?6), 0)))",
                 VALUES(INTEGER(user->id), TEXT(submission->problem), TEXT(submission->file_name),
                        TEXT(run), TEXT(submission->request_key),
                        TEXT(submission->device ? submission->device : ""),
                        INTEGER(submission->wants_sass)),
                 err))
        return false;

    *id = sqlite3_last_insert_rowid(writer);
    return sql_run(writer, "INSERT INTO sources (submission_id, source) VALUES (?1, ?2)",
                   VALUES(INTEGER(*id), TEXT(submission->source)), err);
}

/* The submission that was sent with the same key. */
struct earlier {
    int64_t id;
    bool same;
};

static const struct row_field earlier_fields[] = {
    FIELD(struct earlier, id), FIELD(struct earlier, same), {0}};

bool submission_add(struct store *store, const struct user *user,
                    const struct new_submission *submission, struct receipt *receipt,
                    struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;
    AUTO_JSON cJSON *sizes = submission->run ? sizes_to_json(submission->run) : NULL;
    AUTO_FREE char *run = sizes ? json_print(sizes) : NULL;
    AUTO_FREE struct earlier *earlier = NULL;

    *receipt = (struct receipt){0};
    if (!store_begin(store, &writer, err) ||
        !sql_query(writer,
                   "SELECT id, problem = ?3 AND source = ?4 AND run IS ?5"
                   " AND wanted_device = ?6 AND wants_sass = ?7 AS same"
                   " FROM submissions JOIN sources ON submission_id = id"
                   " WHERE user_id = ?1 AND request_key = ?2",
                   VALUES(INTEGER(user->id), TEXT(submission->request_key),
                          TEXT(submission->problem), TEXT(submission->source), TEXT(run),
                          TEXT(submission->device ? submission->device : ""),
                          INTEGER(submission->wants_sass)),
                   into_rows(earlier_fields, &earlier, NULL), err))
        return false;

    if (earlier) {
        receipt->id = earlier->id;
        return earlier->same ||
               fail_input(err,
                          "that \"request_key\" belongs to submission %" PRId64 ", which differs",
                          receipt->id);
    }
    return check_quota(writer, user, submission->quota, receipt, err) &&
           insert_rows(writer, user, submission, run, &receipt->id, err) && sql_commit(writer, err);
}

bool submissions_tried(struct store *store, const struct user *user, struct tried_problem **out,
                       size_t *count, struct error *err)
{
    static const struct row_field fields[] = {
        FIELD(struct tried_problem, problem),
        FIELD(struct tried_problem, solved),
        {0},
    };

    return store_query(store,
                       "SELECT problem, count(score) > 0 AS solved FROM submissions"
                       " WHERE user_id = ?1 AND run IS NULL GROUP BY problem",
                       VALUES(INTEGER(user->id)), into_rows(fields, out, count), err);
}

const char *const submission_status_names[] = {"queued", "running", "done", NULL};

/* The submission comes first, so that freeing it frees the row. */
struct submission_row {
    struct submission own;
    const char *run;
    const char *result;
};

static const struct row_field submission_fields[] = {
    FIELD(struct submission_row, own.id),
    FIELD(struct submission_row, own.user),
    FIELD(struct submission_row, own.problem),
    FIELD(struct submission_row, own.file_name),
    CHOICE_FIELD(struct submission_row, own.status, submission_status_names),
    FIELD(struct submission_row, own.created_at),
    FIELD(struct submission_row, own.finished_at),
    FIELD(struct submission_row, own.wanted_device),
    FIELD(struct submission_row, own.queue_position),
    FIELD(struct submission_row, run),
    FIELD(struct submission_row, result),
    {0},
};

bool submission_read(struct store *store, int64_t id, struct submission **out, struct error *err)
{
    struct submission_row *row;

    if (!store_query(store,
                     "SELECT s.id, users.name AS user, problem, file_name, status,"
                     " s.created_at, finished_at, run, result, wanted_device,"
                     " CASE status WHEN 'queued' THEN (SELECT count(*) FROM submissions"
                     "  WHERE status = 'queued' AND wanted_device = s.wanted_device"
                     "  AND (turn, id) <= (s.turn, s.id)) END AS queue_position"
                     " FROM submissions AS s JOIN users ON users.id = user_id"
                     " LEFT JOIN results ON submission_id = s.id WHERE s.id = ?1",
                     VALUES(INTEGER(id)), into_rows(submission_fields, &row, NULL), err))
        return false;

    struct submission *submission = row ? &row->own : NULL;
    AUTO_JSON cJSON *run = NULL;

    if (row && ((row->result && !result_parse(row->result, &submission->result, err)) ||
                !column_parse(row->run, "run", &run, err))) {
        submission_free(&submission);
        return fail_within(err, "submission %" PRId64 " is damaged", id);
    }
    if (run)
        submission->run = sizes_read_run(run);
    *out = submission;
    return true;
}

void submission_free(struct submission **submission)
{
    if (*submission) {
        free((*submission)->run);
        result_free((*submission)->result);
    }
    free(*submission);
    *submission = NULL;
}

bool submission_read_source(struct store *store, int64_t id, char **out, struct error *err)
{
    return store_query(store,
                       "SELECT coalesce((SELECT source FROM sources WHERE submission_id = ?1), '')",
                       VALUES(INTEGER(id)), into_text(out), err);
}

bool result_is_ranked(const struct result *result)
{
    return result->verdict == VERDICT_ACCEPTED && result->score;
}

bool submission_finish(struct store *store, int64_t id, const struct result *result,
                       struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    if (!store_begin(store, &writer, err) ||
        !sql_run(writer,
                 "UPDATE submissions SET status = 'done', finished_at = " SQL_NOW ", verdict = ?2,"
                 " device = ?3, model = ?4, problem_version = ?5, score = iif(?6, ?7, NULL)"
                 " WHERE id = ?1 AND status != 'done'",
                 VALUES(INTEGER(id), RESULT_VALUES(result)), err))
        return false;
    if (sqlite3_changes(writer) == 0)
        return true;

    AUTO_FREE char *json = result_print(result);
    return sql_run(writer, "INSERT INTO results (submission_id, result) VALUES (?1, ?2)",
                   VALUES(INTEGER(id), TEXT(json)), err) &&
           (!result_is_ranked(result) ||
            leaderboard_enter(writer, id, score_unit_name(result->score->unit), err)) &&
           sql_commit(writer, err);
}

bool submission_read_turnaround(struct store *store, int64_t id, struct turnaround **out,
                                struct error *err)
{
    static const struct row_field fields[] = {
        FIELD(struct turnaround, user), FIELD(struct turnaround, seconds), {0}};

    return store_query(store,
                       "SELECT users.name AS user,"
                       " (julianday(finished_at) - julianday(s.created_at)) * 86400 AS seconds"
                       " FROM submissions AS s JOIN users ON users.id = user_id WHERE s.id = ?1",
                       VALUES(INTEGER(id)), into_rows(fields, out, NULL), err);
}

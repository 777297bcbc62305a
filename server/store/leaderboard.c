#include "server/store/leaderboard.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/store/models.h"
#include "server/store/scores.h"

#define ENTER(condition)                                                    \
    "INSERT INTO bests (board_id, user_id, submission_id, score)"           \
    " SELECT boards.id, user_id, s.id, score"                               \
    " FROM submissions AS s JOIN boards USING (problem, device, model)"     \
    " WHERE version = problem_version AND score IS NOT NULL AND " condition \
    " ON CONFLICT DO UPDATE"                                                \
    " SET submission_id = excluded.submission_id, score = excluded.score"   \
    " WHERE (excluded.score, excluded.submission_id) < (score, submission_id)"

/* A slice's board, given SLICE's values first. */
#define THE_BOARD \
    " boards.problem = ?1 AND boards.device = ?2 AND boards.version = ?3 AND boards.model = ?4"
#define SLICE(slice) \
    TEXT((slice)->problem), TEXT((slice)->device), TEXT((slice)->version), TEXT((slice)->model)

bool leaderboard_enter(sqlite3 *writer, int64_t submission_id, const char *unit, struct error *err)
{
    return sql_run(writer,
                   "INSERT INTO boards (problem, device, model, version, unit)"
                   " SELECT problem, device, model, problem_version, ?2 FROM submissions"
                   " WHERE id = ?1 ON CONFLICT DO NOTHING",
                   VALUES(INTEGER(submission_id), TEXT(unit)), NULL, err) &&
           sql_run(writer, ENTER("s.id = ?1"), VALUES(INTEGER(submission_id)), NULL, err);
}

bool leaderboard_reenter(sqlite3 *writer, int64_t user_id, const char *problem, const char *version,
                         struct error *err)
{
    const struct value *values = VALUES(INTEGER(user_id), TEXT(problem), TEXT(version));

    return sql_run(writer,
                   "DELETE FROM bests WHERE user_id = ?1"
                   " AND board_id IN (SELECT id FROM boards WHERE problem = ?2 AND version = ?3"
                   "  AND model IN " SQL_CURRENT_MODELS ")",
                   values, NULL, err) &&
           sql_run(writer, ENTER("user_id = ?1 AND problem = ?2 AND version = ?3"), values, NULL,
                   err);
}

static bool adopt_problem(sqlite3 *writer, const cJSON *row, struct error *err)
{
    static const char *const steps[] = {
        "INSERT INTO boards (problem, device, model, version, unit, started_at)"
        " SELECT problem, device, model, ?2, unit, started_at FROM boards"
        " WHERE problem = ?1 AND version = '' ON CONFLICT DO NOTHING",

        "UPDATE submissions SET problem_version = ?2"
        " WHERE problem = ?1 AND problem_version = '' AND score IS NOT NULL",

        ENTER("problem = ?1 AND version = ?2"),

        "DELETE FROM bests WHERE board_id IN"
        " (SELECT id FROM boards WHERE problem = ?1 AND version = '' AND version != ?2)",

        "DELETE FROM boards WHERE problem = ?1 AND version = '' AND version != ?2",
    };
    const struct value *values =
        VALUES(TEXT(json_string(row, "problem", "")), TEXT(json_string(row, "version", "")));

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!sql_run(writer, steps[i], values, NULL, err))
            return false;
    }
    return true;
}

bool leaderboard_adopt(struct store *store, const char *versions, struct error *err)
{
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *row;
    sqlite3 *writer;

    if (!store_read(store,
                    "SELECT key AS problem, value AS version FROM json_each(?1)"
                    " WHERE key IN (SELECT problem FROM boards WHERE version = '')",
                    VALUES(TEXT(versions)), &rows, err))
        return false;

    cJSON_ArrayForEach (row, rows) {
        if (!store_begin(store, &writer, err) ||
            !store_end(store, adopt_problem(writer, row, err), err))
            return false;
    }
    return true;
}

struct entry {
    int64_t rank;
    const char *user;
    int64_t submission;
    const char *created_at;
    double score;
    const char *unit;
};

static cJSON *describe_entry(struct entry entry)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "rank", (double)entry.rank);
    json_add_string(json, "user", entry.user);
    json_add_number(json, "submission", (double)entry.submission);
    json_add_string(json, "created_at", entry.created_at);

    cJSON *score = cJSON_AddObjectToObject(json, "score");
    json_add_number(score, "value", entry.score);
    json_add_string(score, "unit", entry.unit);
    return json;
}

/* From a row with the columns user, submission, created_at, score and unit. */
static cJSON *make_entry(const struct scores *scores, const cJSON *row)
{
    int64_t submission = row_integer(row, "submission");
    double score = json_number(row, "score", 0);

    return describe_entry((struct entry){
        1 + (int64_t)scores_ahead(scores, score, submission), json_string(row, "user", ""),
        submission, json_string(row, "created_at", ""), score, json_string(row, "unit", "")});
}

struct listing {
    cJSON *entries;
    int64_t rank;
};

/* From the same columns, in that order. */
static void list_entry(void *context, sqlite3_stmt *row)
{
    struct listing *listing = context;
    struct entry entry = {
        .rank = ++listing->rank,
        .user = (const char *)sqlite3_column_text(row, 0),
        .submission = sqlite3_column_int64(row, 1),
        .created_at = (const char *)sqlite3_column_text(row, 2),
        .score = sqlite3_column_double(row, 3),
        .unit = (const char *)sqlite3_column_text(row, 4),
    };

    cJSON_AddItemToArray(listing->entries, describe_entry(entry));
}

static cJSON *make_board(const struct board_slice *slice, const cJSON *boards)
{
    cJSON *board = cJSON_CreateObject();
    const cJSON *row;

    json_add_string(board, "problem", slice->problem);
    json_add_string(board, "device", slice->device);
    json_add_string(board, "model", slice->model[0] ? slice->model : NULL);
    json_add_string(board, "version", slice->version);

    cJSON *devices = cJSON_AddArrayToObject(board, "devices");
    cJSON *on_device = cJSON_AddArrayToObject(board, "boards");
    const char *listed = "";
    cJSON_ArrayForEach (row, boards) {
        const char *device = json_string(row, "device", "");

        if (!string_equal(device, listed))
            cJSON_AddItemToArray(devices, cJSON_CreateString(device));
        listed = device;
        if (!string_equal(device, slice->device))
            continue;

        cJSON *copy = cJSON_Duplicate(row, true);
        cJSON_DeleteItemFromObjectCaseSensitive(copy, "device");
        cJSON_AddItemToArray(on_device, copy);
    }
    return board;
}

static bool take_scores(struct store *store, const struct board_slice *slice,
                        const struct scores **out, struct error *err)
{
    AUTO_JSON cJSON *board = NULL;

    return store_read_one(store, "SELECT id, stamp FROM boards WHERE" THE_BOARD,
                          VALUES(SLICE(slice)), &board, err) &&
           scores_take(store, board, out, err);
}

static bool read_entries(struct store *store, const struct board_slice *slice,
                         const struct scores *scores, cJSON *entries, struct error *err)
{
    struct listing listing = {entries, slice->offset};

    if ((size_t)slice->offset >= scores->count)
        return true;

    const struct best *first = &scores->bests[slice->offset];
    return store_visit(
        store,
        "SELECT users.name AS user, s.id AS submission, s.created_at, best.score, unit"
        " FROM boards CROSS JOIN bests AS best ON board_id = boards.id"
        " CROSS JOIN submissions AS s ON s.id = submission_id"
        " CROSS JOIN users ON users.id = best.user_id"
        " WHERE" THE_BOARD " AND (best.score, submission_id) >= (?5, ?6)"
        " ORDER BY best.score, submission_id LIMIT ?7",
        VALUES(SLICE(slice), REAL(first->score), INTEGER(first->submission), INTEGER(slice->limit)),
        (struct row_visitor){list_entry, &listing}, err);
}

bool leaderboard_read(struct store *store, const struct board_slice *slice, cJSON **out,
                      struct error *err)
{
    AUTO_SCORES const struct scores *scores = NULL;
    AUTO_JSON cJSON *entries = cJSON_CreateArray();
    AUTO_JSON cJSON *boards = NULL;

    if (!take_scores(store, slice, &scores, err) ||
        !read_entries(store, slice, scores, entries, err) ||
        !store_read(store,
                    "SELECT device, version, nullif(model, '') AS model, started_at,"
                    " CASE WHEN device != ?2 THEN NULL WHEN version = ?3 AND model = ?4 THEN ?5"
                    " ELSE (SELECT count(*) FROM bests WHERE board_id = boards.id) END AS total"
                    " FROM boards WHERE problem = ?1 ORDER BY device, started_at DESC",
                    VALUES(SLICE(slice), INTEGER((int64_t)scores->count)), &boards, err))
        return false;

    *out = make_board(slice, boards);
    json_add_number(*out, "total", (double)scores->count);
    json_move_into(*out, "entries", &entries);
    return true;
}

bool leaderboard_find_model(struct store *store, const struct board_slice *slice, char **out,
                            struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store,
                        "SELECT model FROM boards WHERE problem = ?1 AND device = ?2"
                        " AND version = ?3 ORDER BY started_at DESC LIMIT 1",
                        VALUES(TEXT(slice->problem), TEXT(slice->device), TEXT(slice->version)),
                        &row, err))
        return false;

    *out = row ? xstrdup(json_string(row, "model", "")) : NULL;
    return true;
}

bool leaderboard_find(struct store *store, const struct board_slice *slice, int64_t user_id,
                      cJSON **out, struct error *err)
{
    AUTO_SCORES const struct scores *scores = NULL;
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store,
                        "SELECT boards.id, stamp, users.name AS user, s.id AS submission,"
                        " s.created_at, best.score, unit"
                        " FROM boards JOIN bests AS best ON best.board_id = boards.id"
                        " JOIN submissions AS s ON s.id = best.submission_id"
                        " JOIN users ON users.id = best.user_id"
                        " WHERE" THE_BOARD " AND best.user_id = ?5",
                        VALUES(SLICE(slice), INTEGER(user_id)), &row, err) ||
        !scores_take(store, row, &scores, err))
        return false;

    *out = row ? make_entry(scores, row) : NULL;
    return true;
}

bool leaderboard_read_spread(struct store *store, const struct board_slice *slice, double par,
                             struct board_spread *out, struct error *err)
{
    AUTO_SCORES const struct scores *scores = NULL;

    if (!take_scores(store, slice, &scores, err))
        return false;

    *out = (struct board_spread){0};
    if (scores->count > 0) {
        size_t last = scores->count - 1;

        out->fastest = scores->bests[0].score;
        out->median = scores->bests[last / 2].score;
        out->tail = scores->bests[last - scores->count / 50].score;
        out->under_par = (int64_t)scores_ahead(scores, par, 0);
    }
    return true;
}

bool leaderboard_count_ranges(struct store *store, const struct board_slice *slice,
                              const cJSON *ranges, cJSON **out, struct error *err)
{
    AUTO_SCORES const struct scores *scores = NULL;
    const cJSON *range;

    if (!take_scores(store, slice, &scores, err))
        return false;

    *out = cJSON_CreateArray();
    cJSON_ArrayForEach (range, ranges) {
        size_t below = scores_ahead(scores, json_number(range, "from", 0), 0);
        size_t within = scores_ahead(scores, json_number(range, "to", 0), 0) - below;

        json_add_number(json_append_object(*out), "count", (double)within);
    }
    return true;
}

bool leaderboard_add_standing(struct store *store, cJSON *submission, struct error *err)
{
    AUTO_SCORES const struct scores *scores = NULL;
    AUTO_JSON cJSON *row = NULL;
    int64_t id = row_integer(submission, "id");

    if (json_member(json_member(submission, "result"), "score") &&
        !store_read_one(
            store,
            "SELECT boards.id, stamp, s.score AS own_score, best.submission_id AS submission,"
            " best.score, unit, users.name AS user, nullif(model, '') AS model,"
            " (SELECT created_at FROM submissions WHERE id = best.submission_id) AS created_at"
            " FROM submissions AS s JOIN boards USING (problem, device, model)"
            " JOIN bests AS best ON best.board_id = boards.id AND best.user_id = s.user_id"
            " JOIN users ON users.id = s.user_id WHERE s.id = ?1 AND s.score IS NOT NULL"
            " AND version = problem_version",
            VALUES(INTEGER(id)), &row, err))
        return false;

    if (!row) {
        cJSON_AddNullToObject(submission, "rank");
        cJSON_AddNullToObject(submission, "standing");
        return true;
    }
    if (!scores_take(store, row, &scores, err))
        return false;

    /* A submission is ranked against the other users' bests, not against its owner's. */
    size_t ahead = scores_ahead(scores, json_number(row, "own_score", 0), id);
    bool is_best = row_integer(row, "submission") == id;
    json_add_number(submission, "rank", (double)(ahead + is_best));

    cJSON *standing = cJSON_AddObjectToObject(submission, "standing");
    json_add_number(standing, "total", (double)scores->count);
    json_add_string(standing, "model", json_string(row, "model", NULL));
    cJSON_AddBoolToObject(standing, "outdated", model_is_outdated(json_string(row, "model", "")));
    cJSON_AddItemToObject(standing, "best", make_entry(scores, row));
    return true;
}

#include "server/store/leaderboard.h"

#include "base/memory.h"
#include "base/text.h"

#define ENTER(condition)                                                    \
    "INSERT INTO bests (board_id, user_id, submission_id, score)"           \
    " SELECT boards.id, user_id, s.id, score"                               \
    " FROM submissions AS s JOIN boards USING (problem, device)"            \
    " WHERE version = problem_version AND score IS NOT NULL AND " condition \
    " ON CONFLICT DO UPDATE"                                                \
    " SET submission_id = excluded.submission_id, score = excluded.score"   \
    " WHERE (excluded.score, excluded.submission_id) < (score, submission_id)"

/* A slice's board, given SLICE's values first. */
#define THE_BOARD " boards.problem = ?1 AND boards.device = ?2 AND boards.version = ?3"
#define SLICE(slice) TEXT((slice)->problem), TEXT((slice)->device), TEXT((slice)->version)

bool leaderboard_enter(sqlite3 *writer, int64_t submission_id, const char *unit, struct error *err)
{
    return sql_run(writer,
                   "INSERT INTO boards (problem, device, version, unit)"
                   " SELECT problem, device, problem_version, ?2 FROM submissions WHERE id = ?1"
                   " ON CONFLICT DO NOTHING",
                   VALUES(INTEGER(submission_id), TEXT(unit)), NULL, err) &&
           sql_run(writer, ENTER("s.id = ?1"), VALUES(INTEGER(submission_id)), NULL, err);
}

bool leaderboard_reenter(sqlite3 *writer, int64_t user_id, const char *problem, const char *version,
                         struct error *err)
{
    const struct value *values = VALUES(INTEGER(user_id), TEXT(problem), TEXT(version));

    return sql_run(writer,
                   "DELETE FROM bests WHERE user_id = ?1"
                   " AND board_id IN (SELECT id FROM boards WHERE problem = ?2 AND version = ?3)",
                   values, NULL, err) &&
           sql_run(writer, ENTER("user_id = ?1 AND problem = ?2 AND version = ?3"), values, NULL,
                   err);
}

static bool adopt_problem(sqlite3 *writer, const cJSON *row, struct error *err)
{
    static const char *const steps[] = {
        "INSERT INTO boards (problem, device, version, unit, started_at)"
        " SELECT problem, device, ?2, unit, started_at FROM boards"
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

/* From a row with the columns user, submission, created_at, score and unit. */
static cJSON *make_entry(int64_t rank, const cJSON *row)
{
    cJSON *entry = cJSON_CreateObject();

    json_add_number(entry, "rank", (double)rank);
    json_add_string(entry, "user", json_string(row, "user", ""));
    json_add_number(entry, "submission", json_number(row, "submission", 0));
    json_add_string(entry, "created_at", json_string(row, "created_at", ""));

    cJSON *score = cJSON_AddObjectToObject(entry, "score");
    json_add_number(score, "value", json_number(row, "score", 0));
    json_add_string(score, "unit", json_string(row, "unit", ""));
    return entry;
}

static cJSON *make_board(const struct board_slice *slice, const cJSON *boards, const cJSON *bests)
{
    cJSON *board = cJSON_CreateObject();
    const cJSON *row;
    double total = 0;

    json_add_string(board, "problem", slice->problem);
    json_add_string(board, "device", slice->device);
    json_add_string(board, "version", slice->version);

    cJSON *devices = cJSON_AddArrayToObject(board, "devices");
    cJSON *versions = cJSON_AddArrayToObject(board, "versions");
    const char *listed = "";
    cJSON_ArrayForEach (row, boards) {
        const char *device = json_string(row, "device", "");

        if (!string_equal(device, listed))
            cJSON_AddItemToArray(devices, cJSON_CreateString(device));
        listed = device;
        if (!string_equal(device, slice->device))
            continue;

        cJSON *version = cJSON_Duplicate(row, true);
        cJSON_DeleteItemFromObjectCaseSensitive(version, "device");
        cJSON_AddItemToArray(versions, version);
        if (string_equal(json_string(row, "version", ""), slice->version))
            total = json_number(row, "total", 0);
    }
    json_add_number(board, "total", total);

    cJSON *entries = cJSON_AddArrayToObject(board, "entries");
    int64_t rank = slice->offset;
    cJSON_ArrayForEach (row, bests)
        cJSON_AddItemToArray(entries, make_entry(++rank, row));
    return board;
}

bool leaderboard_read(struct store *store, const struct board_slice *slice, cJSON **out,
                      struct error *err)
{
    AUTO_JSON cJSON *bests = NULL;
    AUTO_JSON cJSON *boards = NULL;

    /* The slice is cut from the index first, so that the rows it skips are never joined. */
    if (!store_read(
            store,
            "SELECT users.name AS user, submission, s.created_at, slice.score, unit"
            " FROM (SELECT submission_id AS submission, score, unit"
            "  FROM boards JOIN bests ON board_id = boards.id"
            "  WHERE" THE_BOARD "  ORDER BY score, submission_id LIMIT ?4 OFFSET ?5) AS slice"
            " JOIN submissions AS s ON s.id = submission JOIN users ON users.id = user_id"
            " ORDER BY slice.score, submission",
            VALUES(SLICE(slice), INTEGER(slice->limit), INTEGER(slice->offset)), &bests, err) ||
        !store_read(store,
                    "SELECT device, version, started_at, CASE device WHEN ?2 THEN"
                    " (SELECT count(*) FROM bests WHERE board_id = boards.id) END AS total"
                    " FROM boards WHERE problem = ?1 ORDER BY device, started_at DESC",
                    VALUES(TEXT(slice->problem), TEXT(slice->device)), &boards, err))
        return false;

    *out = make_board(slice, boards, bests);
    return true;
}

bool leaderboard_find(struct store *store, const struct board_slice *slice, int64_t user_id,
                      cJSON **out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(
            store,
            "SELECT users.name AS user, s.id AS submission, s.created_at, best.score, unit,"
            " (SELECT count(*) + 1 FROM bests WHERE board_id = boards.id"
            "  AND (score, submission_id) < (best.score, best.submission_id)) AS rank"
            " FROM boards JOIN bests AS best ON best.board_id = boards.id"
            " JOIN submissions AS s ON s.id = best.submission_id"
            " JOIN users ON users.id = best.user_id"
            " WHERE" THE_BOARD " AND best.user_id = ?4",
            VALUES(SLICE(slice), INTEGER(user_id)), &row, err))
        return false;

    *out = row ? make_entry(row_integer(row, "rank"), row) : NULL;
    return true;
}

bool leaderboard_read_spread(struct store *store, const struct board_slice *slice, double par,
                             struct board_spread *out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store,
                        "WITH scores AS NOT MATERIALIZED (SELECT score FROM bests WHERE board_id ="
                        "  (SELECT id FROM boards WHERE" THE_BOARD ")),"
                        " size AS MATERIALIZED (SELECT count(*) AS total FROM scores)"
                        " SELECT (SELECT min(score) FROM scores) AS fastest,"
                        " (SELECT score FROM scores ORDER BY score"
                        "  LIMIT 1 OFFSET (SELECT (total - 1) / 2 FROM size)) AS median,"
                        " (SELECT score FROM scores ORDER BY score DESC"
                        "  LIMIT 1 OFFSET (SELECT total / 50 FROM size)) AS tail,"
                        " (SELECT count(*) FROM scores WHERE score < ?4) AS under_par",
                        VALUES(SLICE(slice), REAL(par)), &row, err))
        return false;

    *out = (struct board_spread){
        .fastest = json_number(row, "fastest", 0),
        .median = json_number(row, "median", 0),
        .tail = json_number(row, "tail", 0),
        .under_par = row_integer(row, "under_par"),
    };
    return true;
}

bool leaderboard_count_ranges(struct store *store, const struct board_slice *slice,
                              const cJSON *ranges, cJSON **out, struct error *err)
{
    AUTO_FREE char *json = json_print(ranges);

    return store_read(store,
                      "SELECT (SELECT count(*) FROM boards JOIN bests ON board_id = boards.id"
                      "  WHERE" THE_BOARD "  AND score >= json_extract(span.value, '$.from')"
                      "  AND score < json_extract(span.value, '$.to')) AS count"
                      " FROM json_each(?4) AS span ORDER BY span.key",
                      VALUES(SLICE(slice), TEXT(json)), out, err);
}

bool leaderboard_add_standing(struct store *store, cJSON *submission, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    /* A submission is ranked against the other users' bests, not against its owner's. */
    if (json_member(json_member(submission, "result"), "score") &&
        !store_read_one(
            store,
            "SELECT best.submission_id AS submission, best.score, unit, users.name AS user,"
            " (SELECT created_at FROM submissions WHERE id = best.submission_id) AS created_at,"
            " (SELECT count(*) FROM bests WHERE board_id = boards.id) AS total,"
            " (SELECT count(*) + 1 FROM bests WHERE board_id = boards.id AND user_id != s.user_id"
            "  AND (score, submission_id) < (s.score, s.id)) AS rank,"
            " (SELECT count(*) + 1 FROM bests WHERE board_id = boards.id"
            "  AND (score, submission_id) < (best.score, best.submission_id)) AS best_rank"
            " FROM submissions AS s JOIN boards USING (problem, device)"
            " JOIN bests AS best ON best.board_id = boards.id AND best.user_id = s.user_id"
            " JOIN users ON users.id = s.user_id WHERE s.id = ?1 AND s.score IS NOT NULL"
            " AND version = problem_version",
            VALUES(INTEGER(row_integer(submission, "id"))), &row, err))
        return false;

    if (!row) {
        cJSON_AddNullToObject(submission, "rank");
        cJSON_AddNullToObject(submission, "standing");
        return true;
    }

    json_add_number(submission, "rank", json_number(row, "rank", 0));

    cJSON *standing = cJSON_AddObjectToObject(submission, "standing");
    json_add_number(standing, "total", json_number(row, "total", 0));
    cJSON_AddItemToObject(standing, "best", make_entry(row_integer(row, "best_rank"), row));
    return true;
}

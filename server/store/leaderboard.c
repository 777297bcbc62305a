#include "server/store/leaderboard.h"

bool leaderboard_enter(sqlite3 *writer, int64_t submission_id, const char *unit, struct error *err)
{
    return sql_run(writer,
                   "INSERT INTO boards (problem, device, unit)"
                   " SELECT problem, device, ?2 FROM submissions WHERE id = ?1"
                   " ON CONFLICT DO NOTHING",
                   VALUES(INTEGER(submission_id), TEXT(unit)), NULL, err) &&
           sql_run(writer,
                   "INSERT INTO bests (board_id, user_id, submission_id, score)"
                   " SELECT boards.id, user_id, submissions.id, score"
                   " FROM submissions JOIN boards USING (problem, device) WHERE submissions.id = ?1"
                   " ON CONFLICT DO UPDATE"
                   " SET submission_id = excluded.submission_id, score = excluded.score"
                   " WHERE (excluded.score, excluded.submission_id) < (score, submission_id)",
                   VALUES(INTEGER(submission_id)), NULL, err);
}

/* From a row with the columns user, submission, score and unit. */
static cJSON *make_entry(int64_t rank, const cJSON *row)
{
    cJSON *entry = cJSON_CreateObject();

    json_add_number(entry, "rank", (double)rank);
    json_add_string(entry, "user", json_string(row, "user", ""));
    json_add_number(entry, "submission", json_number(row, "submission", 0));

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

    cJSON *devices = cJSON_AddArrayToObject(board, "devices");
    cJSON_ArrayForEach (row, boards) {
        cJSON_AddItemToArray(devices, cJSON_CreateString(json_string(row, "device", "")));
        total += json_number(row, "total", 0);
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

    if (!store_read(store,
                    "SELECT users.name AS user, submission_id AS submission, score, unit"
                    " FROM boards JOIN bests ON board_id = boards.id"
                    " JOIN users ON users.id = user_id WHERE problem = ?1 AND device = ?2"
                    " ORDER BY score, submission_id LIMIT ?3 OFFSET ?4",
                    VALUES(TEXT(slice->problem), TEXT(slice->device), INTEGER(slice->limit),
                           INTEGER(slice->offset)),
                    &bests, err) ||
        !store_read(store,
                    "SELECT device, CASE device WHEN ?2 THEN"
                    " (SELECT count(*) FROM bests WHERE board_id = boards.id) END AS total"
                    " FROM boards WHERE problem = ?1 ORDER BY device",
                    VALUES(TEXT(slice->problem), TEXT(slice->device)), &boards, err))
        return false;

    *out = make_board(slice, boards, bests);
    return true;
}

bool leaderboard_add_standing(struct store *store, cJSON *submission, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    /* A submission is ranked against the other users' bests, not against its owner's. */
    if (json_member(json_member(submission, "result"), "score") &&
        !store_read_one(
            store,
            "SELECT best.submission_id AS submission, best.score, unit, users.name AS user,"
            " (SELECT count(*) FROM bests WHERE board_id = boards.id) AS total,"
            " (SELECT count(*) + 1 FROM bests WHERE board_id = boards.id AND user_id != s.user_id"
            "  AND (score, submission_id) < (s.score, s.id)) AS rank,"
            " (SELECT count(*) + 1 FROM bests WHERE board_id = boards.id"
            "  AND (score, submission_id) < (best.score, best.submission_id)) AS best_rank"
            " FROM submissions AS s JOIN boards USING (problem, device)"
            " JOIN bests AS best ON best.board_id = boards.id AND best.user_id = s.user_id"
            " JOIN users ON users.id = s.user_id WHERE s.id = ?1 AND s.score IS NOT NULL",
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

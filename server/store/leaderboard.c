#include "server/store/leaderboard.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/store/models.h"

#define ENTER(condition)                                                    \
    "INSERT INTO bests (board_id, user_id, submission_id, score)"           \
    " SELECT boards.id, user_id, s.id, score"                               \
    " FROM submissions AS s JOIN boards USING (problem, device, model)"     \
    " WHERE version = problem_version AND score IS NOT NULL AND " condition \
    " ON CONFLICT DO UPDATE"                                                \
    " SET submission_id = excluded.submission_id, score = excluded.score"   \
    " WHERE (excluded.score, excluded.submission_id) < (score, submission_id)"

/* A key's board, given KEY's values first. */
#define THE_BOARD \
    " boards.problem = ?1 AND boards.device = ?2 AND boards.version = ?3 AND boards.model = ?4"
#define KEY(key) TEXT((key)->problem), TEXT((key)->device), TEXT((key)->version), TEXT((key)->model)

/* The columns of a board_entry, and the tables that they come from. */
#define ENTRY_COLUMNS \
    "best.score AS value, unit, users.name AS user, entered.id AS submission, entered.created_at"
#define JOIN_ENTRIES                                                   \
    " CROSS JOIN bests AS best ON board_id = boards.id"                \
    " CROSS JOIN submissions AS entered ON entered.id = submission_id" \
    " CROSS JOIN users ON users.id = best.user_id"

/* Of the board ?1, for the viewer ?2. */
#define SELECT_ENTRIES                                                            \
    "SELECT " ENTRY_COLUMNS ", best.user_id = ?2 AS own FROM boards" JOIN_ENTRIES \
    " WHERE boards.id = ?1"

/* A query adds the ranked_id and the ranked_score of the submission that it is about. */
#define SELECT_STANDING "SELECT " ENTRY_COLUMNS ", boards.id, stamp, boards.problem, boards.model"

/* The standing comes first, so that freeing it frees the row. */
struct standing_row {
    struct standing standing;
    struct board board;
    int64_t ranked_id;
    double ranked_score;
};

const struct row_field board_fields[] = {
    FIELD(struct board, key.problem),
    FIELD(struct board, key.device),
    FIELD(struct board, key.model),
    FIELD(struct board, key.version),
    FIELD(struct board, started_at),
    FIELD(struct board, total),
    FIELD(struct board, id),
    FIELD(struct board, stamp),
    {0},
};

static const struct row_field entry_fields[] = {
    FIELD(struct board_entry, score.value),
    CHOICE_FIELD(struct board_entry, score.unit, score_unit_names),
    FIELD(struct board_entry, own),
    FIELD(struct board_entry, user),
    FIELD(struct board_entry, submission),
    FIELD(struct board_entry, created_at),
    {0},
};

static const struct row_field standing_fields[] = {
    FIELD(struct standing_row, standing.best.score.value),
    CHOICE_FIELD(struct standing_row, standing.best.score.unit, score_unit_names),
    FIELD(struct standing_row, standing.best.user),
    FIELD(struct standing_row, standing.best.submission),
    FIELD(struct standing_row, standing.best.created_at),
    FIELD(struct standing_row, standing.model),
    FIELD(struct standing_row, board.id),
    FIELD(struct standing_row, board.stamp),
    FIELD(struct standing_row, board.key.problem),
    FIELD(struct standing_row, ranked_id),
    FIELD(struct standing_row, ranked_score),
    {0},
};

bool leaderboard_enter(sqlite3 *writer, int64_t submission_id, const char *unit, struct error *err)
{
    return sql_run(writer,
                   "INSERT INTO boards (problem, device, model, version, unit)"
                   " SELECT problem, device, model, problem_version, ?2 FROM submissions"
                   " WHERE id = ?1 ON CONFLICT DO NOTHING",
                   VALUES(INTEGER(submission_id), TEXT(unit)), err) &&
           sql_run(writer, ENTER("s.id = ?1"), VALUES(INTEGER(submission_id)), err);
}

bool leaderboard_reenter(sqlite3 *writer, int64_t user_id, const char *problem, const char *version,
                         struct error *err)
{
    const struct value *values = VALUES(INTEGER(user_id), TEXT(problem), TEXT(version));

    return sql_run(writer,
                   "DELETE FROM bests WHERE user_id = ?1"
                   " AND board_id IN (SELECT id FROM boards WHERE problem = ?2 AND version = ?3"
                   "  AND model IN " SQL_CURRENT_MODELS ")",
                   values, err) &&
           sql_run(writer, ENTER("user_id = ?1 AND problem = ?2 AND version = ?3"), values, err);
}

static bool adopt_problem(struct store *store, const struct board_key *key, struct error *err)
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
    const struct value *values = VALUES(TEXT(key->problem), TEXT(key->version));
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    if (!store_begin(store, &writer, err))
        return false;

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!sql_run(writer, steps[i], values, err))
            return false;
    }
    return sql_commit(writer, err);
}

bool leaderboard_adopt(struct store *store, const char *versions, struct error *err)
{
    AUTO_FREE struct board *boards = NULL;
    size_t count;

    if (!store_query(store,
                     "SELECT key AS problem, value AS version FROM json_each(?1)"
                     " WHERE key IN (SELECT problem FROM boards WHERE version = '')",
                     VALUES(TEXT(versions)), into_rows(board_fields, &boards, &count), err))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (!adopt_problem(store, &boards[i].key, err))
            return false;
    }
    return true;
}

void board_entry_rank(struct board_entry *entry, const struct scores *scores)
{
    entry->rank = 1 + (int64_t)scores_ahead(scores, entry->score.value, entry->submission);
}

cJSON *board_entry_to_json(const struct board_entry *entry)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "rank", (double)entry->rank);
    json_add_string(json, "user", entry->user);
    json_add_nonzero(json, "submission", entry->submission);
    json_add_string(json, "created_at", entry->created_at);
    json_add(json, "score", score_to_json(entry->score));
    return json;
}

struct board_entry board_entry_from_json(const cJSON *json)
{
    struct board_entry entry = {
        .rank = json_integer(json, "rank"),
        .user = json_string(json, "user", NULL),
        .submission = json_integer(json, "submission"),
        .created_at = json_string(json, "created_at", NULL),
    };

    score_from_json(json_member(json, "score"), &entry.score);
    return entry;
}

/* Gives the shown board's scores too, which spares counting its entries. */
static bool read_boards(struct store *store, const struct board_key *key, struct leaderboard *out,
                        struct error *err)
{
    bool hidden = out->privacy == BOARD_HIDDEN;

    if (!store_query(store,
                     "SELECT id, stamp, device, version, model, started_at,"
                     " iif(?5 OR device != ?2 OR (version = ?3 AND model = ?4), 0,"
                     "  (SELECT count(*) FROM bests WHERE board_id = boards.id)) AS total"
                     " FROM boards WHERE problem = ?1 ORDER BY device, started_at DESC",
                     VALUES(KEY(key), INTEGER(hidden)),
                     into_rows(board_fields, &out->boards, &out->board_count), err))
        return false;

    out->scores = &no_scores;
    for (size_t i = 0; i < out->board_count; i++) {
        struct board *board = &out->boards[i];

        if (!string_equal(board->key.device, key->device) ||
            !string_equal(board->key.model, key->model) ||
            !string_equal(board->key.version, key->version))
            continue;
        if (!hidden && !scores_take(store, board->id, board->stamp, &out->scores, err))
            return false;

        board->total = (int64_t)out->scores->count;
        out->shown = board;
    }
    return true;
}

/* A submission's number and time are left out with the name, since others may know who sent it. */
static struct board_entry anonymous_entry(const struct board_entry *entry)
{
    return (struct board_entry){.rank = entry->rank, .score = entry->score};
}

static bool read_entries(struct store *store, int64_t viewer_id, int64_t offset, int64_t limit,
                         struct leaderboard *out, struct error *err)
{
    const struct best *first = &out->scores->bests[offset];

    if (!store_query(store,
                     SELECT_ENTRIES " AND (best.score, submission_id) >= (?3, ?4)"
                                    " ORDER BY best.score, submission_id LIMIT ?5",
                     VALUES(INTEGER(out->shown->id), INTEGER(viewer_id), REAL(first->score),
                            INTEGER(first->submission), INTEGER(limit)),
                     into_rows(entry_fields, &out->entries, &out->entry_count), err))
        return false;

    for (size_t i = 0; i < out->entry_count; i++) {
        struct board_entry *entry = &out->entries[i];

        entry->rank = offset + 1 + (int64_t)i;
        if (out->privacy != BOARD_NAMED && !entry->own)
            *entry = anonymous_entry(entry);
    }
    return true;
}

bool leaderboard_read(struct store *store, const struct board_key *key, const struct user *viewer,
                      int64_t offset, int64_t limit, struct leaderboard *out, struct error *err)
{
    if (!privacy_of_problem(store, viewer, key->problem, &out->privacy, err) ||
        !read_boards(store, key, out, err))
        return false;
    if (out->scores->count == 0)
        return true;

    if (viewer->id && !store_query(store, SELECT_ENTRIES " AND best.user_id = ?2",
                                   VALUES(INTEGER(out->shown->id), INTEGER(viewer->id)),
                                   into_rows(entry_fields, &out->own, NULL), err))
        return false;
    if (out->own)
        board_entry_rank(out->own, out->scores);

    return (size_t)offset >= out->scores->count ||
           read_entries(store, viewer->id, offset, limit, out, err);
}

void leaderboard_free(struct leaderboard *leaderboard)
{
    scores_release(&leaderboard->scores);
    free(leaderboard->boards);
    free(leaderboard->entries);
    free(leaderboard->own);
}

bool leaderboard_find_model(struct store *store, const struct board_key *key, char **out,
                            struct error *err)
{
    return store_query(store,
                       "SELECT model FROM boards WHERE problem = ?1 AND device = ?2"
                       " AND version = ?3 ORDER BY started_at DESC LIMIT 1",
                       VALUES(TEXT(key->problem), TEXT(key->device), TEXT(key->version)),
                       into_text(out), err);
}

static bool rank_standing(struct store *store, const struct user *viewer, struct standing_row *row,
                          struct error *err)
{
    AUTO_SCORES const struct scores *scores = NULL;
    struct standing *standing = &row->standing;
    enum board_privacy privacy;

    if (!privacy_of_problem(store, viewer, row->board.key.problem, &privacy, err))
        return false;
    if (privacy == BOARD_HIDDEN)
        return true;
    if (!scores_take(store, row->board.id, row->board.stamp, &scores, err))
        return false;

    /* Unless it is the best, one of those ahead is its owner's. */
    size_t ahead = scores_ahead(scores, row->ranked_score, row->ranked_id);
    standing->rank = (int64_t)ahead + (standing->best.submission == row->ranked_id);
    standing->total = (int64_t)scores->count;
    board_entry_rank(&standing->best, scores);
    return true;
}

static bool read_standing(struct store *store, const char *sql, const struct value *values,
                          const struct user *viewer, struct standing **out, struct error *err)
{
    struct standing_row *row;

    if (!store_query(store, sql, values, into_rows(standing_fields, &row, NULL), err))
        return false;
    if (row && !rank_standing(store, viewer, row, err)) {
        free(row);
        return false;
    }

    if (row)
        row->standing.outdated = model_is_outdated(row->standing.model);
    *out = row ? &row->standing : NULL;
    return true;
}

bool standing_of_submission(struct store *store, int64_t id, const struct user *viewer,
                            struct standing **out, struct error *err)
{
    return read_standing(
        store,
        SELECT_STANDING
        ", s.id AS ranked_id, s.score AS ranked_score"
        " FROM submissions AS s CROSS JOIN boards USING (problem, device, model)" JOIN_ENTRIES
        " WHERE s.id = ?1 AND s.score IS NOT NULL AND version = s.problem_version"
        " AND best.user_id = s.user_id",
        VALUES(INTEGER(id)), viewer, out, err);
}

bool standing_of_viewer(struct store *store, const struct board_key *key, const struct user *viewer,
                        struct standing **out, struct error *err)
{
    return read_standing(store,
                         SELECT_STANDING ", submission_id AS ranked_id, best.score AS ranked_score"
                                         " FROM boards" JOIN_ENTRIES " WHERE" THE_BOARD
                                         " AND best.user_id = ?5",
                         VALUES(KEY(key), INTEGER(viewer->id)), viewer, out, err);
}

void standing_add_json(cJSON *submission, const struct standing *standing)
{
    if (!standing || standing->total == 0) {
        cJSON_AddNullToObject(submission, "rank");
        cJSON_AddNullToObject(submission, "standing");
        return;
    }
    json_add_number(submission, "rank", (double)standing->rank);

    cJSON *json = cJSON_AddObjectToObject(submission, "standing");
    json_add_number(json, "total", (double)standing->total);
    json_add_string(json, "model", standing->model[0] ? standing->model : NULL);
    cJSON_AddBoolToObject(json, "outdated", standing->outdated);
    json_add(json, "best", board_entry_to_json(&standing->best));
}

struct standing *standing_from_json(const cJSON *submission)
{
    const cJSON *json = json_member(submission, "standing");

    if (!json_member(json, "best"))
        return NULL;

    struct standing *standing = xcalloc(1, sizeof *standing);
    standing->rank = json_integer(submission, "rank");
    standing->total = json_integer(json, "total");
    standing->model = json_string(json, "model", "");
    standing->outdated = json_is_true(json, "outdated");
    standing->best = board_entry_from_json(json_member(json, "best"));
    return standing;
}

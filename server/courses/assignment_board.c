#include "server/courses/assignment_board.h"

#include "base/list.h"
#include "base/memory.h"
#include "server/store/models.h"

#include <math.h>

/* A student's best score that was on time, at one problem. */
struct student_best {
    int64_t user_id;
    const char *user;
    const char *problem;
    int64_t submission;
    double score;
    double fastest; /* of all the students' */
};

static const struct row_field best_fields[] = {
    FIELD(struct student_best, user_id),
    FIELD(struct student_best, user),
    FIELD(struct student_best, problem),
    FIELD(struct student_best, submission),
    FIELD(struct student_best, score),
    FIELD(struct student_best, fastest),
    {0},
};

static int by_merit(const struct assignment_entry *left, const struct assignment_entry *right)
{
    if (left->solved != right->solved)
        return right->solved - left->solved;
    return (left->ratio > right->ratio) - (left->ratio < right->ratio);
}

static int by_place(const void *one, const void *other)
{
    const struct assignment_entry *left = one;
    const struct assignment_entry *right = other;
    int order = by_merit(left, right);

    return order ? order : (left->latest > right->latest) - (left->latest < right->latest);
}

/* A student at a time. Only the names that the viewer may see are read. Left to choose its index,
 * SQLite walks everyone's submissions to a problem once for each student. */
static bool read_bests(struct request *request, struct assignment_board *board, size_t *count,
                       struct error *err)
{
    const struct assignment *assignment = board->assignment;
    bool named = assignment->course.manages || assignment->leaderboard == BOARD_NAMED;
    AUTO_FREE char *versions = library_versions(request->library);

    return store_query(
        request->site->store,
        "SELECT *, min(score) OVER (PARTITION BY problem) AS fastest FROM"
        " (SELECT e.user_id, iif(?5 OR e.user_id = ?6, name, NULL) AS user, s.problem,"
        "  min(score) AS score, s.id AS submission"
        "  FROM assignments AS a CROSS JOIN enrolments AS e USING (course_id)"
        "  CROSS JOIN users ON users.id = e.user_id"
        "  LEFT JOIN extensions AS x ON x.assignment_id = a.id AND x.user_id = e.user_id"
        "  CROSS JOIN assignment_problems AS p ON p.assignment_id = a.id"
        "  CROSS JOIN submissions AS s INDEXED BY submissions_by_user"
        "   ON s.user_id = e.user_id AND s.problem = p.problem"
        "  WHERE a.id = ?1 AND device = ?2 AND model = ?4"
        "  AND verdict = 'accepted' AND score > 0"
        "  AND problem_version IN ('', coalesce(json_extract(?3, '$.\"' || p.problem || '\"'),"
        "   problem_version))"
        "  AND run IS NULL AND s.created_at >= opens_at"
        "  AND substr(s.created_at, 1, 19) <= max(a.due_at, coalesce(x.due_at, ''))"
        "  GROUP BY e.user_id, p.problem)"
        " ORDER BY user_id, problem",
        VALUES(INTEGER(assignment->id), TEXT(board->selection.device), TEXT(versions),
               TEXT(board->selection.model), INTEGER(named), INTEGER(request->user.id)),
        into_rows(best_fields, &board->bests, count), err);
}

static void make_entries(struct assignment_board *board, size_t best_count, int64_t viewer_id)
{
    const struct assignment *assignment = board->assignment;
    int64_t user_id = 0;

    for (size_t i = 0; i < best_count; i++) {
        const struct student_best *best = &board->bests[i];
        size_t column = 0;

        while (column < assignment->problem_count &&
               !string_equal(assignment->problems[column].id, best->problem))
            column++;
        if (column == assignment->problem_count || column >= ASSIGNMENT_PROBLEM_LIMIT)
            continue;

        if (best->user_id != user_id) {
            user_id = best->user_id;
            *APPEND(board->entries, board->count) =
                (struct assignment_entry){.user = best->user, .own = user_id == viewer_id};
        }

        struct assignment_entry *entry = &board->entries[board->count - 1];
        entry->scores[column] = best->score;
        entry->ratio += log(best->score / best->fastest);
        entry->solved++;
        if (best->submission > entry->latest)
            entry->latest = best->submission;
    }

    for (size_t i = 0; i < board->count; i++)
        board->entries[i].ratio = exp(board->entries[i].ratio / board->entries[i].solved);
}

static void rank_entries(struct assignment_entry *entries, size_t count)
{
    if (count > 0)
        qsort(entries, count, sizeof *entries, by_place);

    for (size_t i = 0; i < count; i++) {
        bool ties = i > 0 && by_merit(&entries[i - 1], &entries[i]) == 0;

        entries[i].rank = ties ? entries[i - 1].rank : i + 1;
    }
}

/* Those that the students' scores have. */
static bool read_earlier_models(struct store *store, int64_t assignment_id,
                                struct selection *selection, struct error *err)
{
    if (selection->model[0] &&
        !selection_read_boards(
            selection, store,
            "SELECT DISTINCT device, model FROM assignments AS a"
            " CROSS JOIN enrolments AS e USING (course_id)"
            " CROSS JOIN assignment_problems AS p ON p.assignment_id = a.id"
            " CROSS JOIN submissions AS s ON s.user_id = e.user_id AND s.problem = p.problem"
            " WHERE a.id = ?1 AND score IS NOT NULL AND model NOT IN " SQL_CURRENT_MODELS
            " AND s.created_at >= opens_at ORDER BY model",
            VALUES(INTEGER(assignment_id)), err))
        return false;

    selection->rejudge_due = selection->earlier_model_count > 0;
    return true;
}

bool assignment_board_read(struct request *request, const struct assignment *assignment,
                           struct assignment_board *out, struct error *err)
{
    size_t best_count;

    if (!assignment->course.manages && assignment->leaderboard == BOARD_HIDDEN)
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "this assignment's leaderboard is hidden");

    out->assignment = assignment;
    out->selection = selection_on_device(request, queue_device(request->site->queue)->name);
    if (!read_bests(request, out, &best_count, err))
        return false;

    make_entries(out, best_count, request->user.id);
    rank_entries(out->entries, out->count);
    return read_earlier_models(request->site->store, assignment->id, &out->selection, err);
}

void assignment_board_free(struct assignment_board *board)
{
    selection_free(&board->selection);
    free(board->entries);
    free(board->bests);
}

cJSON *assignment_entry_to_json(const struct assignment_entry *entry, size_t problem_count)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "rank", (double)entry->rank);
    json_add_string(json, "user", entry->user);
    cJSON_AddBoolToObject(json, "own", entry->own);
    json_add_number(json, "solved", entry->solved);
    json_add_number(json, "ratio", entry->ratio);

    cJSON *scores = cJSON_AddArrayToObject(json, "scores");
    for (size_t i = 0; i < problem_count && i < ASSIGNMENT_PROBLEM_LIMIT; i++)
        cJSON_AddItemToArray(scores, entry->scores[i] > 0 ? json_create_number(entry->scores[i])
                                                          : cJSON_CreateNull());
    return json;
}

cJSON *assignment_board_to_json(const struct assignment_board *board)
{
    const struct assignment *assignment = board->assignment;
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "leaderboard", board_privacy_names[assignment->leaderboard]);
    json_add_string(json, "device", board->selection.device);

    cJSON *problems = cJSON_AddArrayToObject(json, "problems");
    for (size_t i = 0; i < assignment->problem_count; i++)
        cJSON_AddItemToArray(problems, cJSON_CreateString(assignment->problems[i].id));

    cJSON *entries = cJSON_AddArrayToObject(json, "entries");
    for (size_t i = 0; i < board->count; i++)
        cJSON_AddItemToArray(
            entries, assignment_entry_to_json(&board->entries[i], assignment->problem_count));

    json_add_model(json, board->selection.model);
    selection_add_earlier_models(json, &board->selection);
    return json;
}

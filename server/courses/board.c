#include "server/courses/board.h"

#include "base/memory.h"
#include "server/standings/resources.h"
#include "server/store/models.h"

#include <math.h>

struct entry {
    const char *user;
    double scores[ASSIGNMENT_PROBLEM_LIMIT]; /* 0 for a problem that is unsolved */
    int solved;
    double ratio;   /* the geometric mean of each score over that problem's fastest */
    int64_t latest; /* submission; it orders equals, where names would give the anonymous away */
};

static int by_merit(const struct entry *left, const struct entry *right)
{
    if (left->solved != right->solved)
        return right->solved - left->solved;
    return (left->ratio > right->ratio) - (left->ratio < right->ratio);
}

static int by_place(const void *one, const void *other)
{
    const struct entry *left = one;
    const struct entry *right = other;
    int order = by_merit(left, right);

    return order ? order : (left->latest > right->latest) - (left->latest < right->latest);
}

/* `rows` are each user's bests, a user at a time. Gives how many entries they make. */
static size_t collect(const cJSON *rows, const cJSON *problems, struct entry *entries)
{
    const cJSON *row;
    size_t count = 0;

    cJSON_ArrayForEach (row, rows) {
        const char *user = json_string(row, "user", "");
        const cJSON *id = problems->child;
        size_t column = 0;

        for (; id && !string_equal(id->valuestring, json_string(row, "problem", "")); id = id->next)
            column++;
        if (!id || column >= ASSIGNMENT_PROBLEM_LIMIT)
            continue;

        if (count == 0 || !string_equal(entries[count - 1].user, user))
            entries[count++].user = user;

        struct entry *entry = &entries[count - 1];
        entry->scores[column] = json_number(row, "score", 0);
        entry->ratio += log(entry->scores[column] / json_number(row, "fastest", 1));
        entry->solved++;
        if (row_integer(row, "id") > entry->latest)
            entry->latest = row_integer(row, "id");
    }

    for (size_t i = 0; i < count; i++)
        entries[i].ratio = exp(entries[i].ratio / entries[i].solved);
    return count;
}

static void add_entries(cJSON *board, const cJSON *rows, const char *viewer, bool named)
{
    const cJSON *problems = json_member(board, "problems");
    AUTO_FREE struct entry *entries = xcalloc(cJSON_GetArraySize(rows) + 1, sizeof *entries);
    size_t count = collect(rows, problems, entries);
    cJSON *list = cJSON_AddArrayToObject(board, "entries");
    size_t rank = 1;

    qsort(entries, count, sizeof *entries, by_place);
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = &entries[i];
        bool own = string_equal(entry->user, viewer);
        cJSON *item = json_append_object(list);

        if (i > 0 && by_merit(entry - 1, entry) != 0)
            rank = i + 1;
        json_add_number(item, "rank", (double)rank);
        json_add_string(item, "user", named || own ? entry->user : NULL);
        cJSON_AddBoolToObject(item, "own", own);
        json_add_number(item, "solved", entry->solved);
        json_add_number(item, "ratio", entry->ratio);

        cJSON *scores = cJSON_AddArrayToObject(item, "scores");
        for (int j = 0; j < cJSON_GetArraySize(problems) && j < ASSIGNMENT_PROBLEM_LIMIT; j++)
            cJSON_AddItemToArray(scores, entry->scores[j] > 0 ? json_create_number(entry->scores[j])
                                                              : cJSON_CreateNull());
    }
}

/* Adds the "model" that is shown, and the "earlier_models" that the students' scores have. */
static bool add_models(cJSON *board, struct store *store, int64_t assignment_id, const char *model,
                       struct error *err)
{
    AUTO_JSON cJSON *rows = NULL;

    if (model[0] &&
        !store_read(
            store,
            "SELECT DISTINCT model FROM assignments AS a"
            " CROSS JOIN enrolments AS e USING (course_id)"
            " CROSS JOIN assignment_problems AS p ON p.assignment_id = a.id"
            " CROSS JOIN submissions AS s ON s.user_id = e.user_id AND s.problem = p.problem"
            " WHERE a.id = ?1 AND score IS NOT NULL AND model NOT IN " SQL_CURRENT_MODELS
            " AND s.created_at >= opens_at ORDER BY model",
            VALUES(INTEGER(assignment_id)), &rows, err))
        return false;

    json_add_string(board, "model", model[0] ? model : NULL);
    models_add_earlier(board, rows);
    cJSON_AddBoolToObject(board, "rejudge_due", cJSON_GetArraySize(rows) > 0);
    return true;
}

bool board_read(struct request *request, const struct assignment *assignment, cJSON **out,
                struct error *err)
{
    const char *device = queue_device(request->site->queue)->name;
    const char *model = resource_model(request, device);
    const char *mode = json_string(assignment->json, "leaderboard", "");
    bool manages = assignment->course.manages;
    AUTO_FREE char *versions = library_versions(request->library);
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *problem;

    if (!manages && string_equal(mode, "hidden"))
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "this assignment's leaderboard is hidden");

    if (!store_read(
            request->site->store,
            "SELECT *, min(score) OVER (PARTITION BY problem) AS fastest FROM"
            " (SELECT name AS user, s.problem, min(score) AS score, s.id"
            "  FROM assignments AS a CROSS JOIN enrolments AS e USING (course_id)"
            "  CROSS JOIN users ON users.id = e.user_id"
            "  LEFT JOIN extensions AS x ON x.assignment_id = a.id AND x.user_id = e.user_id"
            "  CROSS JOIN assignment_problems AS p ON p.assignment_id = a.id"
            "  CROSS JOIN submissions AS s ON s.user_id = e.user_id AND s.problem = p.problem"
            "  WHERE a.id = ?1 AND device = ?2 AND model = ?4"
            "  AND verdict = 'accepted' AND score > 0"
            "  AND problem_version IN ('', coalesce(json_extract(?3, '$.\"' || p.problem || '\"'),"
            "   problem_version))"
            "  AND run IS NULL AND s.created_at >= opens_at"
            "  AND substr(s.created_at, 1, 19) <= max(a.due_at, coalesce(x.due_at, ''))"
            "  GROUP BY e.user_id, p.problem)"
            " ORDER BY user, problem",
            VALUES(INTEGER(assignment->id), TEXT(device), TEXT(versions), TEXT(model)), &rows, err))
        return false;

    *out = cJSON_CreateObject();
    json_add_string(*out, "leaderboard", mode);
    json_add_string(*out, "device", device);

    cJSON *ids = cJSON_AddArrayToObject(*out, "problems");
    cJSON_ArrayForEach (problem, json_member(assignment->json, "problems"))
        cJSON_AddItemToArray(ids, cJSON_CreateString(json_string(problem, "problem", "")));

    add_entries(*out, rows, request->user.name, manages || string_equal(mode, "named"));
    return add_models(*out, request->site->store, assignment->id, model, err);
}

#include "server/courses/visibility.h"

/* Compiling a query costs more than running it, so the one for every request is kept plain. */
#define UNOPENED_PROBLEMS                                                                  \
    "SELECT problem FROM assignments CROSS JOIN assignment_problems ON assignment_id = id" \
    " WHERE opens_at > " SQL_NOW

#define OPEN_TO_USER                                                          \
    "SELECT problem FROM enrolments CROSS JOIN assignments USING (course_id)" \
    " CROSS JOIN assignment_problems ON assignment_id = id"                   \
    " WHERE user_id = ?1 AND opens_at <= " SQL_NOW

static bool lists_problem(const cJSON *rows, const char *problem)
{
    const cJSON *row;

    cJSON_ArrayForEach (row, rows) {
        if (string_equal(json_string(row, "problem", ""), problem))
            return true;
    }
    return false;
}

bool courses_narrow_library(struct request *request, struct error *err)
{
    struct store *store = request->site->store;
    AUTO_JSON cJSON *unopened = NULL;
    AUTO_JSON cJSON *open = NULL;
    const cJSON *row;

    if (request->user.role >= ROLE_INSTRUCTOR || string_starts_with(request->path, "/static/"))
        return true;
    if (!store_read(store, UNOPENED_PROBLEMS, NULL, &unopened, err))
        return false;
    if (unopened->child && request->user.id &&
        !store_read(store, OPEN_TO_USER, VALUES(INTEGER(request->user.id)), &open, err))
        return false;

    cJSON_ArrayForEach (row, unopened) {
        const char *problem = json_string(row, "problem", "");

        if (lists_problem(open, problem))
            continue;
        if (!request->narrowed)
            request->library = request->narrowed = library_view(request->library);
        library_drop(request->narrowed, problem);
    }
    return true;
}

bool courses_board_privacy(const struct request *request, const char *problem,
                           enum board_privacy *out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (request->user.role < ROLE_INSTRUCTOR &&
        !store_read_one(request->site->store,
                        "SELECT max(CASE leaderboard WHEN 'hidden' THEN ?2 WHEN 'anonymous' THEN ?3"
                        " END) AS privacy FROM assignment_problems JOIN assignments"
                        " ON id = assignment_id WHERE problem = ?1 AND opens_at <= " SQL_NOW,
                        VALUES(TEXT(problem), INTEGER(BOARD_HIDDEN), INTEGER(BOARD_ANONYMOUS)),
                        &row, err))
        return false;

    *out = (enum board_privacy)json_number(row, "privacy", BOARD_NAMED);
    return true;
}

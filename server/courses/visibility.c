#include "server/courses/visibility.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/zone_time.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

/* For a change that another process makes to the database. */
#define KEPT_SECONDS 1

/* Every request needs the unopened problems, and a query would cost more than many a whole answer.
 * A process serves one store. */
static struct {
    pthread_mutex_t lock;
    cJSON *unopened; /* [{"problem", "first_opening", "last_opening"}] */
    double expiry;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

void courses_forget_openings(void)
{
    pthread_mutex_lock(&kept.lock);
    json_cleanup(&kept.unopened);
    pthread_mutex_unlock(&kept.lock);
}

static bool refresh(struct store *store, struct error *err)
{
    if (kept.unopened && clock_seconds() < kept.expiry)
        return true;

    json_cleanup(&kept.unopened);
    kept.expiry = clock_seconds() + KEPT_SECONDS;
    return store_read(
        store,
        "SELECT problem, min(opens_at) AS first_opening, max(opens_at) AS last_opening"
        " FROM assignment_problems JOIN assignments ON id = assignment_id"
        " GROUP BY problem HAVING last_opening > " SQL_NOW,
        NULL, &kept.unopened, err);
}

static void drop_problem(struct request *request, const char *problem)
{
    if (!request->narrowed)
        request->library = request->narrowed = library_view(request->library);
    library_drop(request->narrowed, problem);
}

/* Adds to `undecided` those that some course has opened, which the user may be in. */
static void drop_unopened(struct request *request, cJSON *undecided)
{
    struct label now = time_stamp(time(NULL));
    const cJSON *row;

    cJSON_ArrayForEach (row, kept.unopened) {
        const char *problem = json_string(row, "problem", "");

        if (strcmp(json_string(row, "last_opening", ""), now.text) <= 0)
            continue;
        if (request->user.id && strcmp(json_string(row, "first_opening", ""), now.text) <= 0)
            cJSON_AddItemToArray(undecided, cJSON_CreateString(problem));
        else
            drop_problem(request, problem);
    }
}

static void drop_drafts(struct request *request, cJSON *undecided)
{
    const struct library *whole = snapshot_library(request->snapshot);

    for (size_t i = 0; i < library_count(whole); i++) {
        const struct problem *problem = library_at(whole, i);

        if (problem_is_draft(problem) && request->user.id)
            cJSON_AddItemToArray(undecided, cJSON_CreateString(problem_id(problem)));
        else if (problem_is_draft(problem))
            drop_problem(request, problem_id(problem));
    }
}

static bool drop_unless_open_to_user(struct request *request, const cJSON *problems,
                                     struct error *err)
{
    AUTO_FREE char *list = json_print(problems);
    AUTO_JSON cJSON *closed = NULL;
    const cJSON *row;

    if (!store_read(request->site->store,
                    "SELECT value FROM json_each(?2) WHERE value NOT IN (SELECT problem"
                    " FROM enrolments CROSS JOIN assignments USING (course_id)"
                    " CROSS JOIN assignment_problems ON assignment_id = assignments.id"
                    " WHERE user_id = ?1 AND opens_at <= " SQL_NOW ")",
                    VALUES(INTEGER(request->user.id), TEXT(list)), &closed, err))
        return false;

    cJSON_ArrayForEach (row, closed)
        drop_problem(request, json_string(row, "value", ""));
    return true;
}

bool courses_narrow_library(struct request *request, struct error *err)
{
    if (request->user.role >= ROLE_INSTRUCTOR || string_starts_with(request->path, "/static/"))
        return true;

    AUTO_JSON cJSON *undecided = cJSON_CreateArray();

    pthread_mutex_lock(&kept.lock);
    bool known = refresh(request->site->store, err);
    drop_unopened(request, undecided);
    pthread_mutex_unlock(&kept.lock);

    drop_drafts(request, undecided);
    return known && (!undecided->child || drop_unless_open_to_user(request, undecided, err));
}

bool courses_show_everyone(struct store *store, const struct problem *problem)
{
    struct error ignored;
    const cJSON *row;

    pthread_mutex_lock(&kept.lock);
    bool shown = refresh(store, &ignored) && !problem_is_draft(problem);
    cJSON_ArrayForEach (row, kept.unopened)
        shown &= !json_string_is(row, "problem", problem_id(problem));
    pthread_mutex_unlock(&kept.lock);
    return shown;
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

const char *board_privacy_name(enum board_privacy privacy)
{
    static const char *const names[] = {
        [BOARD_NAMED] = "named", [BOARD_ANONYMOUS] = "anonymous", [BOARD_HIDDEN] = "hidden"};

    return names[privacy];
}

bool courses_drop_private_boards(struct request *request, int *count, struct error *err)
{
    size_t before = library_count(request->library);
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *row;

    if (request->user.role < ROLE_INSTRUCTOR &&
        !store_read(request->site->store,
                    "SELECT DISTINCT problem FROM assignments CROSS JOIN assignment_problems"
                    " ON assignment_id = id WHERE leaderboard != 'named' AND opens_at <= " SQL_NOW,
                    NULL, &rows, err))
        return false;

    cJSON_ArrayForEach (row, rows)
        drop_problem(request, json_string(row, "problem", ""));
    *count = (int)(before - library_count(request->library));
    return true;
}

bool courses_conceal_standing(const struct request *request, cJSON *submission, struct error *err)
{
    enum board_privacy privacy = BOARD_NAMED;

    if (cJSON_IsObject(json_member(submission, "standing")) &&
        !courses_board_privacy(request, json_string(submission, "problem", ""), &privacy, err))
        return false;

    if (privacy == BOARD_HIDDEN) {
        json_set_null(submission, "rank");
        json_set_null(submission, "standing");
    }
    return true;
}

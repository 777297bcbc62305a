#include "server/courses/assignment_edit.h"

#include "base/memory.h"
#include "base/zone_time.h"
#include "server/courses/input.h"
#include "server/courses/visibility.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define MOST_POINTS 10000
#define DEFAULT_POINTS 10

/* The last few of each are only ever read, and are allowed so that an answer can be sent back. */
static const char *const assignment_keys[] = {
    "title",       "time_zone", "opens_at", "due_at", "late_penalty", "late_penalty_cap",
    "leaderboard", "problems",  "id",       "course", "open",         "possible",
    NULL,
};
static const char *const problem_keys[] = {
    "problem", "points", "relative_to", "tiers", "possible", "yardstick", NULL,
};

struct draft {
    int64_t id; /* 0 for a new assignment */
    int64_t course_id;
    const char *title;
    struct zone *zone;
    int64_t opens, due;
    double penalty, cap;
    const char *leaderboard;
    cJSON *problems;
};

static void draft_free(struct draft *draft)
{
    zone_free(&draft->zone);
    json_cleanup(&draft->problems);
}

static bool add_tier(cJSON *tiers, double within, double points, struct error *err)
{
    const cJSON *other;

    if (!(within > 0 && isfinite(within) && points >= 0 && points <= MOST_POINTS))
        return fail_input(err, "a speed tier needs a factor above 0, and points from 0 to %d",
                          MOST_POINTS);
    if (cJSON_GetArraySize(tiers) == TIER_LIMIT)
        return fail_input(err, "there may be %d speed tiers", TIER_LIMIT);

    int position = 0;
    cJSON_ArrayForEach (other, tiers) {
        double gain = points - json_number(other, "points", 0);
        double slack = within - json_number(other, "within", 0);

        if (gain * slack >= 0)
            return fail_input(err, "only the best speed tier counts, so a faster one (a smaller "
                                   "factor) must give more points than a slower one");
        position += slack < 0;
    }

    cJSON *tier = cJSON_CreateObject();
    json_add_number(tier, "within", within);
    json_add_number(tier, "points", points_round(points));
    if (position == cJSON_GetArraySize(tiers))
        cJSON_AddItemToArray(tiers, tier);
    else
        cJSON_InsertItemInArray(tiers, position, tier);
    return true;
}

/* tiers = { factor [ "x" ] ":" points [ "," ] } */
static bool parse_tiers(const char *typed, cJSON *tiers, struct error *err)
{
    AUTO_FREE char *text = string_replace(typed, "×", "x");

    for (char *next = text + strspn(text, " "); *next; next += strspn(next, " ,;")) {
        double within = strtod(next, &next);

        next += strspn(next, " xX");
        char *digits = *next && strchr(":=", *next) ? next + 1 : NULL;
        double points = digits ? strtod(digits, &next) : 0;

        if (!digits || next == digits)
            return fail_input(err,
                              "\"%.60s\" are not speed tiers: write a factor and its points for "
                              "each, as in 2x: 3, 1.2x: 5",
                              typed);
        if (!add_tier(tiers, within, points, err))
            return false;
    }
    return true;
}

static bool read_tiers(const cJSON *given, cJSON *tiers, struct error *err)
{
    const cJSON *tier;

    if (cJSON_IsString(given))
        return parse_tiers(given->valuestring, tiers, err);
    if (given && !cJSON_IsNull(given) && !cJSON_IsArray(given))
        return fail_input(err, "\"tiers\" must be an array of {\"within\", \"points\"}");

    cJSON_ArrayForEach (tier, given) {
        if (!add_tier(tiers, json_number(tier, "within", NAN), json_number(tier, "points", NAN),
                      err))
            return false;
    }
    return true;
}

static bool lists(const cJSON *problems, const char *id)
{
    const cJSON *item;

    cJSON_ArrayForEach (item, problems) {
        if (json_string_is(item, "problem", id))
            return true;
    }
    return false;
}

/* `problem` is NULL for one that has left the library. */
static bool read_worth(const cJSON *given, const struct problem *problem, cJSON *out,
                       struct error *err)
{
    bool has_par = !problem || problem_par(problem);
    const char *yardstick = input_has(given, "relative_to") ? json_string(given, "relative_to", "")
                            : has_par                       ? "par"
                                                            : "reference";
    cJSON *tiers = cJSON_AddArrayToObject(out, "tiers");
    double points = DEFAULT_POINTS;

    if (!input_number(given, "points", "its points", MOST_POINTS, &points, err) ||
        !read_tiers(json_member(given, "tiers"), tiers, err))
        return false;
    if (!string_equal(yardstick, "par") && !string_equal(yardstick, "reference"))
        return fail_input(err, "\"relative_to\" must be \"par\" or \"reference\"");
    if (string_equal(yardstick, "par") && tiers->child && !has_par)
        return fail_input(err, "it has no par: make its speed tiers relative to the reference");

    json_add_number(out, "points", points_round(points));
    json_add_string(out, "relative_to", yardstick);
    return true;
}

/* A problem that has left the library may stay where it is among the `present` ones. */
static bool read_problems(const struct library *library, const cJSON *input, const cJSON *present,
                          cJSON *problems, struct error *err)
{
    const cJSON *list = json_member(input, "problems");
    const cJSON *given;

    if (!cJSON_IsArray(list) || !list->child || cJSON_GetArraySize(list) > ASSIGNMENT_PROBLEM_LIMIT)
        return fail_input(err, "an assignment needs from 1 to %d problems",
                          ASSIGNMENT_PROBLEM_LIMIT);

    cJSON_ArrayForEach (given, list) {
        const char *id = json_string(given, "problem", "");
        const struct problem *problem = NULL;

        if (!input_check_keys(given, problem_keys, err) ||
            (!library_find(library, id, &problem, err) && !lists(present, id)))
            return false;
        if (lists(problems, id))
            return fail_input(err, "the problem %s is listed twice", id);

        cJSON *item = json_append_object(problems);
        json_add_string(item, "problem", id);
        if (!read_worth(given, problem, item, err))
            return fail_within(err, "the problem %s", id);
    }
    return true;
}

static bool read_deadline(const struct zone *zone, const cJSON *input, int64_t *out,
                          struct error *err)
{
    if (!input_has(input, "due_at"))
        return fail_input(err, "the deadline is missing");
    return time_parse(zone, json_string(input, "due_at", ""), DEADLINE_SECOND, out, err) ||
           fail_within(err, "the deadline");
}

static bool read_times(const cJSON *input, struct draft *draft, struct error *err)
{
    if (!input_has(input, "time_zone"))
        return fail_input(err, "the time zone is missing: use a name like Europe/Berlin, or UTC");
    if (!zone_load(json_string(input, "time_zone", ""), &draft->zone, err) ||
        !read_deadline(draft->zone, input, &draft->due, err))
        return false;

    draft->opens = time(NULL);
    if (input_has(input, "opens_at") &&
        !time_parse(draft->zone, json_string(input, "opens_at", ""), 0, &draft->opens, err))
        return fail_within(err, "the opening time");

    return draft->opens < draft->due ||
           fail_input(err, "the deadline must come after the opening time, which is %s",
                      time_label(draft->zone, draft->opens).text);
}

static bool read_rules(const cJSON *input, struct draft *draft, struct error *err)
{
    const char *board =
        input_has(input, "leaderboard") ? json_string(input, "leaderboard", "") : "named";

    if (!string_equal(board, "named") && !string_equal(board, "anonymous") &&
        !string_equal(board, "hidden"))
        return fail_input(err, "the leaderboard must be named, anonymous or hidden");

    draft->leaderboard = board;
    draft->penalty = draft->cap = 100;
    return input_number(input, "late_penalty", "the late penalty", 100, &draft->penalty, err) &&
           input_number(input, "late_penalty_cap", "the late penalty's cap", 100, &draft->cap, err);
}

static bool write_problems(sqlite3 *writer, const struct draft *draft, struct error *err)
{
    AUTO_FREE char *problems = json_print(draft->problems);

    return sql_run(writer, "DELETE FROM assignment_problems WHERE assignment_id = ?1",
                   VALUES(INTEGER(draft->id)), NULL, err) &&
           sql_run(writer,
                   "INSERT INTO assignment_problems (assignment_id, position, problem, points,"
                   " relative_to, tiers) SELECT ?1, key, json_extract(value, '$.problem'),"
                   " json_extract(value, '$.points'), json_extract(value, '$.relative_to'),"
                   " json_extract(value, '$.tiers') FROM json_each(?2)",
                   VALUES(INTEGER(draft->id), TEXT(problems)), NULL, err);
}

static bool write_draft(sqlite3 *writer, struct draft *draft, struct error *err)
{
    struct label opens = time_stamp(draft->opens);
    struct label due = time_stamp(draft->due);
    AUTO_JSON cJSON *row = NULL;

    if (!sql_run_one(writer,
                     "INSERT INTO assignments (id, course_id, title, time_zone, opens_at, due_at,"
                     " late_penalty, late_penalty_cap, leaderboard)"
                     " VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE"
                     " SET title = ?3, time_zone = ?4, opens_at = ?5, due_at = ?6,"
                     " late_penalty = ?7, late_penalty_cap = ?8, leaderboard = ?9 RETURNING id",
                     VALUES(INTEGER(draft->id), INTEGER(draft->course_id), TEXT(draft->title),
                            TEXT(zone_name(draft->zone)), TEXT(opens.text), TEXT(due.text),
                            REAL(draft->penalty), REAL(draft->cap), TEXT(draft->leaderboard)),
                     &row, err))
        return false;

    draft->id = row_integer(row, "id");
    return write_problems(writer, draft, err);
}

/* `present` is the assignment as it is stored, or NULL for a new one. */
static bool save(struct request *request, const struct course *course, const cJSON *present,
                 const cJSON *input, int64_t *id, struct error *err)
{
    struct store *store = request->site->store;
    __attribute__((cleanup(draft_free))) struct draft draft = {
        .id = row_integer(present, "id"),
        .course_id = course->id,
        .problems = cJSON_CreateArray(),
    };
    sqlite3 *writer;

    if (!input_check_keys(input, assignment_keys, err) || !input_title(input, &draft.title, err) ||
        !read_times(input, &draft, err) || !read_rules(input, &draft, err) ||
        !read_problems(request->library, input, json_member(present, "problems"), draft.problems,
                       err) ||
        !store_begin(store, &writer, err) ||
        !store_end(store, write_draft(writer, &draft, err), err))
        return false;

    courses_forget_openings();
    queue_announce(request->site->queue); /* its tiers may need a reference's score */
    *id = draft.id;
    return true;
}

bool assignment_create(struct request *request, const struct course *course, const cJSON *input,
                       int64_t *id, struct error *err)
{
    return save(request, course, NULL, input, id, err);
}

bool assignment_change(struct request *request, const struct assignment *assignment,
                       const cJSON *input, struct error *err)
{
    AUTO_JSON cJSON *whole = cJSON_Duplicate(input, true);
    const cJSON *member;
    int64_t id;

    /* Opening "now" would drop the submissions that have come since it did open. */
    if (!input_has(whole, "opens_at") && json_is_true(assignment->json, "open"))
        cJSON_DeleteItemFromObjectCaseSensitive(whole, "opens_at");

    cJSON_ArrayForEach (member, assignment->json) {
        if (!json_member(whole, member->string))
            cJSON_AddItemToObject(whole, member->string, cJSON_Duplicate(member, true));
    }
    return save(request, &assignment->course, assignment->json, whole, &id, err);
}

bool assignment_delete(struct request *request, const struct assignment *assignment,
                       struct error *err)
{
    bool deleted = store_write(request->site->store, "DELETE FROM assignments WHERE id = ?1",
                               VALUES(INTEGER(assignment->id)), NULL, err);

    courses_forget_openings();
    return deleted;
}

bool assignment_extend(struct request *request, const struct assignment *assignment,
                       const cJSON *input, struct error *err)
{
    struct store *store = request->site->store;
    int64_t usual = time_from_stamp(json_string(assignment->json, "due_at", ""));
    AUTO_ZONE struct zone *zone = NULL;
    AUTO_JSON cJSON *written = NULL;
    struct user user;
    int64_t due;

    if (!input_user(request, input, &user, err))
        return false;
    if (json_member(input, "due_at") && !input_has(input, "due_at"))
        return store_write(store,
                           "DELETE FROM extensions WHERE assignment_id = ?1 AND user_id = ?2",
                           VALUES(INTEGER(assignment->id), INTEGER(user.id)), NULL, err);

    if (!zone_load(json_string(assignment->json, "time_zone", ""), &zone, err) ||
        !read_deadline(zone, input, &due, err))
        return false;
    if (due <= usual)
        return fail_input(err, "an extension must end after the deadline, which is %s",
                          time_label(zone, usual).text);

    struct label stamp = time_stamp(due);
    return store_write(store,
                       "REPLACE INTO extensions (assignment_id, user_id, due_at) SELECT ?1, ?2, ?3"
                       " FROM enrolments WHERE course_id = ?4 AND user_id = ?2 RETURNING user_id",
                       VALUES(INTEGER(assignment->id), INTEGER(user.id), TEXT(stamp.text),
                              INTEGER(assignment->course.id)),
                       &written, err) &&
           (written || fail_input(err, "the user %s is not a student of this course", user.name));
}

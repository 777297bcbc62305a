#include "server/courses/assignment_edit.h"

#include "base/memory.h"
#include "base/zone_time.h"
#include "server/courses/input.h"
#include "server/store/openings.h"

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

/* The tiers are kept with the slowest first. */
static bool add_tier(struct rubric *rubric, double within, double points, struct error *err)
{
    struct tier *tiers = rubric->tiers;

    if (!(within > 0 && isfinite(within) && points >= 0 && points <= MOST_POINTS))
        return fail_input(err, "a speed tier needs a factor above 0, and points from 0 to %d",
                          MOST_POINTS);
    if (rubric->tier_count == TIER_LIMIT)
        return fail_input(err, "there may be %d speed tiers", TIER_LIMIT);

    for (size_t i = 0; i < rubric->tier_count; i++) {
        if ((points - tiers[i].points) * (within - tiers[i].within) >= 0)
            return fail_input(err, "only the best speed tier counts, so a faster one (a smaller "
                                   "factor) must give more points than a slower one");
    }

    size_t position = rubric->tier_count++;
    for (; position > 0 && tiers[position - 1].within < within; position--)
        tiers[position] = tiers[position - 1];
    tiers[position] = (struct tier){within, points_round(points)};
    return true;
}

/* tiers = { factor [ "x" ] ":" points [ "," ] } */
static bool parse_tiers(const char *typed, struct rubric *rubric, struct error *err)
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
        if (!add_tier(rubric, within, points, err))
            return false;
    }
    return true;
}

static bool read_tiers(const cJSON *given, struct rubric *rubric, struct error *err)
{
    const cJSON *tier;

    if (cJSON_IsString(given))
        return parse_tiers(given->valuestring, rubric, err);
    if (given && !cJSON_IsNull(given) && !cJSON_IsArray(given))
        return fail_input(err, "\"tiers\" must be an array of {\"within\", \"points\"}");

    cJSON_ArrayForEach (tier, given) {
        if (!add_tier(rubric, json_number(tier, "within", NAN), json_number(tier, "points", NAN),
                      err))
            return false;
    }
    return true;
}

/* The assignment may be NULL. */
static bool has_problem(const struct assignment *assignment, const char *id)
{
    for (size_t i = 0; assignment && i < assignment->problem_count; i++) {
        if (string_equal(assignment->problems[i].id, id))
            return true;
    }
    return false;
}

/* `problem` is NULL for one that has left the library. */
static bool read_rubric(const cJSON *given, const struct problem *problem,
                        struct assigned_problem *out, struct error *err)
{
    bool has_par = !problem || problem_par(problem);
    int baseline = input_choice(given, "relative_to", baseline_names,
                                has_par ? BASELINE_PAR : BASELINE_REFERENCE);
    double points = DEFAULT_POINTS;

    if (!input_number(given, "points", "its points", MOST_POINTS, &points, err) ||
        !read_tiers(json_member(given, "tiers"), &out->rubric, err))
        return false;
    if (baseline < 0)
        return fail_input(err, "\"relative_to\" must be \"par\" or \"reference\"");
    if (baseline == BASELINE_PAR && out->rubric.tier_count > 0 && !has_par)
        return fail_input(err, "it has no par: make its speed tiers relative to the reference");

    out->rubric.correct = points_round(points);
    out->relative_to = (enum baseline)baseline;
    return true;
}

/* A problem that has left the library may stay in the `present` assignment. */
static bool read_problems(const struct library *library, const cJSON *input,
                          const struct assignment *present, struct assignment *draft,
                          struct error *err)
{
    const cJSON *list = json_member(input, "problems");
    const cJSON *given;

    if (!cJSON_IsArray(list) || !list->child || cJSON_GetArraySize(list) > ASSIGNMENT_PROBLEM_LIMIT)
        return fail_input(err, "an assignment needs from 1 to %d problems",
                          ASSIGNMENT_PROBLEM_LIMIT);

    cJSON_ArrayForEach (given, list) {
        struct assigned_problem assigned = {.id = json_string(given, "problem", "")};
        const struct problem *problem = NULL;

        if (!input_check_keys(given, problem_keys, err) ||
            (!library_find(library, assigned.id, &problem, err) &&
             !has_problem(present, assigned.id)))
            return false;
        if (has_problem(draft, assigned.id))
            return fail_input(err, "the problem %s is listed twice", assigned.id);
        if (!read_rubric(given, problem, &assigned, err))
            return fail_within(err, "the problem %s", assigned.id);

        draft->problems[draft->problem_count++] = assigned;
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

/* The draft borrows the name of the zone. */
static bool read_times(const cJSON *input, struct zone **zone, struct assignment *draft,
                       struct error *err)
{
    if (!input_has(input, "time_zone"))
        return fail_input(err, "the time zone is missing: use a name like Europe/Berlin, or UTC");
    if (!zone_load(json_string(input, "time_zone", ""), zone, err) ||
        !read_deadline(*zone, input, &draft->deadline.due, err))
        return false;

    draft->time_zone = zone_name(*zone);
    draft->opens = time(NULL);
    if (input_has(input, "opens_at") &&
        !time_parse(*zone, json_string(input, "opens_at", ""), 0, &draft->opens, err))
        return fail_within(err, "the opening time");

    return draft->opens < draft->deadline.due ||
           fail_input(err, "the deadline must come after the opening time, which is %s",
                      time_label(*zone, draft->opens).text);
}

static bool read_rules(const cJSON *input, struct assignment *draft, struct error *err)
{
    int privacy = input_choice(input, "leaderboard", board_privacy_names, BOARD_NAMED);
    struct deadline *deadline = &draft->deadline;

    if (privacy < 0)
        return fail_input(err, "the leaderboard must be named, anonymous or hidden");

    draft->leaderboard = (enum board_privacy)privacy;
    deadline->penalty = deadline->cap = 100;
    return input_number(input, "late_penalty", "the late penalty", 100, &deadline->penalty, err) &&
           input_number(input, "late_penalty_cap", "the late penalty's cap", 100, &deadline->cap,
                        err);
}

static bool write_problems(sqlite3 *writer, const struct assignment *draft, struct error *err)
{
    if (!sql_run(writer, "DELETE FROM assignment_problems WHERE assignment_id = ?1",
                 VALUES(INTEGER(draft->id)), err))
        return false;

    for (size_t i = 0; i < draft->problem_count; i++) {
        const struct assigned_problem *problem = &draft->problems[i];
        AUTO_JSON cJSON *tiers = tiers_to_json(&problem->rubric);
        AUTO_FREE char *printed = json_print(tiers);

        if (!sql_run(writer,
                     "INSERT INTO assignment_problems (assignment_id, position, problem, points,"
                     " relative_to, tiers) VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
                     VALUES(INTEGER(draft->id), INTEGER((int64_t)i), TEXT(problem->id),
                            REAL(problem->rubric.correct),
                            TEXT(baseline_names[problem->relative_to]), TEXT(printed)),
                     err))
            return false;
    }
    return true;
}

/* A new one has the id 0, and gets its own. */
static bool write_assignment(struct store *store, struct assignment *draft, struct error *err)
{
    struct label opens = time_stamp(draft->opens);
    struct label due = time_stamp(draft->deadline.due);
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    return store_begin(store, &writer, err) &&
           sql_query(writer,
                     "INSERT INTO assignments (id, course_id, title, time_zone, opens_at, due_at,"
                     " late_penalty, late_penalty_cap, leaderboard)"
                     " VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE"
                     " SET title = ?3, time_zone = ?4, opens_at = ?5, due_at = ?6,"
                     " late_penalty = ?7, late_penalty_cap = ?8, leaderboard = ?9 RETURNING id",
                     VALUES(INTEGER(draft->id), INTEGER(draft->course.id), TEXT(draft->title),
                            TEXT(draft->time_zone), TEXT(opens.text), TEXT(due.text),
                            REAL(draft->deadline.penalty), REAL(draft->deadline.cap),
                            TEXT(board_privacy_names[draft->leaderboard])),
                     into_integer(&draft->id), err) &&
           write_problems(writer, draft, err) && sql_commit(writer, err);
}

/* `present` is the assignment as it is stored, or NULL for a new one. */
static bool save(struct request *request, const struct course *course,
                 const struct assignment *present, const cJSON *input, int64_t *id,
                 struct error *err)
{
    struct assigned_problem problems[ASSIGNMENT_PROBLEM_LIMIT];
    struct assignment draft = {.course = *course, .problems = problems};
    AUTO_ZONE struct zone *zone = NULL;

    if (present)
        draft.id = present->id;
    if (!input_check_keys(input, assignment_keys, err) || !input_title(input, &draft.title, err) ||
        !read_times(input, &zone, &draft, err) || !read_rules(input, &draft, err) ||
        !read_problems(request->library, input, present, &draft, err) ||
        !write_assignment(request->site->store, &draft, err))
        return false;

    openings_forget();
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
    AUTO_JSON cJSON *unchanged = assignment_to_json(assignment);
    const cJSON *member;
    int64_t id;

    /* Opening "now" would drop the submissions that have come since it did open. */
    if (!input_has(whole, "opens_at") && assignment->is_open)
        cJSON_DeleteItemFromObjectCaseSensitive(whole, "opens_at");

    cJSON_ArrayForEach (member, unchanged) {
        if (!json_member(whole, member->string))
            cJSON_AddItemToObject(whole, member->string, cJSON_Duplicate(member, true));
    }
    return save(request, &assignment->course, assignment, whole, &id, err);
}

bool assignment_delete(struct request *request, const struct assignment *assignment,
                       struct error *err)
{
    bool deleted = store_write(request->site->store, "DELETE FROM assignments WHERE id = ?1",
                               VALUES(INTEGER(assignment->id)), err);

    openings_forget();
    return deleted;
}

bool assignment_extend(struct request *request, const struct assignment *assignment,
                       const cJSON *input, struct error *err)
{
    struct store *store = request->site->store;
    int64_t usual = assignment->deadline.due;
    AUTO_ZONE struct zone *zone = NULL;
    struct user user;
    int64_t written;
    int64_t due;

    if (!input_user(request, input, &user, err))
        return false;
    if (json_member(input, "due_at") && !input_has(input, "due_at"))
        return store_write(store,
                           "DELETE FROM extensions WHERE assignment_id = ?1 AND user_id = ?2",
                           VALUES(INTEGER(assignment->id), INTEGER(user.id)), err);

    if (!zone_load(assignment->time_zone, &zone, err) || !read_deadline(zone, input, &due, err))
        return false;
    if (due <= usual)
        return fail_input(err, "an extension must end after the deadline, which is %s",
                          time_label(zone, usual).text);

    struct label stamp = time_stamp(due);
    return store_change(store,
                        "REPLACE INTO extensions (assignment_id, user_id, due_at) SELECT ?1, ?2, ?3"
                        " FROM enrolments WHERE course_id = ?4 AND user_id = ?2 RETURNING user_id",
                        VALUES(INTEGER(assignment->id), INTEGER(user.id), TEXT(stamp.text),
                               INTEGER(assignment->course.id)),
                        into_integer(&written), err) &&
           (written || fail_input(err, "the user %s is not a student of this course", user.name));
}

#include "server/courses/assignment.h"

#include "base/memory.h"
#include "base/zone_time.h"
#include "server/store/models.h"

#define SELECT_ASSIGNMENTS                                                                     \
    "SELECT id, course_id AS \"course.id\", title, time_zone,"                                 \
    " unixepoch(opens_at) AS opens, opens_at <= " SQL_NOW " AS is_open,"                       \
    " unixepoch(due_at) AS due, late_penalty AS penalty, late_penalty_cap AS cap, leaderboard" \
    " FROM assignments"

static const struct row_field assignment_fields[] = {
    FIELD(struct assignment, id),
    FIELD(struct assignment, course.id),
    FIELD(struct assignment, title),
    FIELD(struct assignment, time_zone),
    FIELD(struct assignment, opens),
    FIELD(struct assignment, is_open),
    FIELD(struct assignment, deadline.due),
    FIELD(struct assignment, deadline.penalty),
    FIELD(struct assignment, deadline.cap),
    CHOICE_FIELD(struct assignment, leaderboard, board_privacy_names),
    {0},
};

static const struct row_field problem_fields[] = {
    FIELD(struct assigned_problem, id),
    FIELD(struct assigned_problem, rubric.correct),
    CHOICE_FIELD(struct assigned_problem, relative_to, baseline_names),
    FIELD(struct assigned_problem, baseline),
    FIELD(struct assigned_problem, stored_tiers),
    {0},
};

void assignment_free(struct assignment **assignment)
{
    if (*assignment)
        free((*assignment)->problems);
    free(*assignment);
}

void assignments_free(struct assignments *assignments)
{
    for (size_t i = 0; i < assignments->count; i++)
        free(assignments->items[i].problems);
    free(assignments->items);
}

static bool read_stored_tiers(const char *stored, struct rubric *rubric, struct error *err)
{
    AUTO_JSON cJSON *tiers = NULL;
    const cJSON *tier;

    if (!column_parse(stored, "list of speed tiers", &tiers, err))
        return false;

    cJSON_ArrayForEach (tier, tiers) {
        if (rubric->tier_count < TIER_LIMIT)
            rubric->tiers[rubric->tier_count++] =
                (struct tier){json_number(tier, "within", 0), json_number(tier, "points", 0)};
    }
    return true;
}

static bool read_problems(struct request *request, struct assignment *assignment, struct error *err)
{
    if (!assignment->is_open && !assignment->course.manages)
        return true;

    const char *device = queue_device(request->site->queue)->name;
    AUTO_FREE char *versions = library_versions(request->library);

    if (!store_query(request->site->store,
                     "SELECT problem AS id, points AS correct, relative_to, tiers AS stored_tiers,"
                     " " SQL_BASELINE " AS baseline FROM assignment_problems AS p"
                     " LEFT JOIN (SELECT key, ?2 AS device, ?3 AS model, value AS problem_version"
                     "  FROM json_each(?4)) AS s ON key = p.problem"
                     " WHERE assignment_id = ?1 ORDER BY position, problem",
                     VALUES(INTEGER(assignment->id), TEXT(device), TEXT(model_current(device)),
                            TEXT(versions)),
                     into_rows(problem_fields, &assignment->problems, &assignment->problem_count),
                     err))
        return false;

    for (size_t i = 0; i < assignment->problem_count; i++) {
        struct assigned_problem *problem = &assignment->problems[i];

        if (!read_stored_tiers(problem->stored_tiers, &problem->rubric, err))
            return false;
    }
    return true;
}

bool assignment_find(struct request *request, int64_t id, enum course_access access,
                     struct assignment **out, struct error *err)
{
    struct course course = {0};

    if (!store_query(request->site->store, SELECT_ASSIGNMENTS " WHERE id = ?1", VALUES(INTEGER(id)),
                     into_rows(assignment_fields, out, NULL), err))
        return false;

    if (*out && course_find(request, (*out)->course.id, access, &course, err)) {
        (*out)->course = course;
        return read_problems(request, *out, err);
    }
    if (*out && request->response.status != MHD_HTTP_NOT_FOUND)
        return false;
    return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                        "there is no such assignment, or you are not in its course");
}

bool assignment_in_route(struct request *request, enum course_access access,
                         struct assignment **out, struct error *err)
{
    return assignment_find(request, request_id(request), access, out, err);
}

bool assignments_read(struct request *request, const struct course *course, struct assignments *out,
                      struct error *err)
{
    if (!store_query(request->site->store,
                     SELECT_ASSIGNMENTS " WHERE course_id = ?1 ORDER BY due_at, id",
                     VALUES(INTEGER(course->id)),
                     into_rows(assignment_fields, &out->items, &out->count), err))
        return false;

    for (size_t i = 0; i < out->count; i++) {
        out->items[i].course = *course;
        if (!read_problems(request, &out->items[i], err))
            return false;
    }
    return true;
}

double assignment_possible(const struct assignment *assignment)
{
    double possible = 0;

    for (size_t i = 0; i < assignment->problem_count; i++)
        possible += points_possible(&assignment->problems[i].rubric);
    return points_round(possible);
}

cJSON *tiers_to_json(const struct rubric *rubric)
{
    cJSON *tiers = cJSON_CreateArray();

    for (size_t i = 0; i < rubric->tier_count; i++) {
        cJSON *tier = json_append_object(tiers);

        json_add_number(tier, "within", rubric->tiers[i].within);
        json_add_number(tier, "points", rubric->tiers[i].points);
    }
    return tiers;
}

cJSON *assigned_problem_to_json(const struct assigned_problem *problem)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "problem", problem->id);
    json_add_number(json, "points", problem->rubric.correct);
    json_add_string(json, "relative_to", baseline_names[problem->relative_to]);
    json_add(json, "tiers", tiers_to_json(&problem->rubric));
    json_add_number_if(json, "yardstick", problem->baseline > 0, problem->baseline);
    json_add_number(json, "possible", points_possible(&problem->rubric));
    return json;
}

cJSON *assignment_to_json(const struct assignment *assignment)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)assignment->id);
    json_add_number(json, "course", (double)assignment->course.id);
    json_add_string(json, "title", assignment->title);
    json_add_string(json, "time_zone", assignment->time_zone);
    json_add_string(json, "opens_at", time_stamp(assignment->opens).text);
    json_add_string(json, "due_at", time_stamp(assignment->deadline.due).text);
    json_add_number(json, "late_penalty", assignment->deadline.penalty);
    json_add_number(json, "late_penalty_cap", assignment->deadline.cap);
    json_add_string(json, "leaderboard", board_privacy_names[assignment->leaderboard]);
    cJSON_AddBoolToObject(json, "open", assignment->is_open);

    cJSON *problems = cJSON_AddArrayToObject(json, "problems");
    for (size_t i = 0; i < assignment->problem_count; i++)
        cJSON_AddItemToArray(problems, assigned_problem_to_json(&assignment->problems[i]));

    json_add_number(json, "possible", assignment_possible(assignment));
    return json;
}

cJSON *assignments_to_json(const struct assignments *assignments)
{
    cJSON *json = cJSON_CreateArray();

    for (size_t i = 0; i < assignments->count; i++)
        cJSON_AddItemToArray(json, assignment_to_json(&assignments->items[i]));
    return json;
}

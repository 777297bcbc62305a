#include "server/courses/assignment.h"

#include "base/memory.h"
#include "server/courses/yardsticks.h"
#include "server/store/models.h"

#include <string.h>

#define SELECT_ASSIGNMENTS                                                              \
    "SELECT id, course_id AS course, title, time_zone, opens_at, due_at, late_penalty," \
    " late_penalty_cap, leaderboard, opens_at <= " SQL_NOW " AS open FROM assignments"

void assignment_free(struct assignment *assignment)
{
    json_cleanup(&assignment->json);
    course_free(&assignment->course);
}

struct worth assignment_worth(const cJSON *problem)
{
    struct worth worth = {.correct = json_number(problem, "points", 0)};
    const cJSON *tier;

    cJSON_ArrayForEach (tier, json_member(problem, "tiers")) {
        if (worth.tier_count < TIER_LIMIT)
            worth.tiers[worth.tier_count++] =
                (struct tier){json_number(tier, "within", 0), json_number(tier, "points", 0)};
    }
    return worth;
}

/* Adds its problems and what they are worth to a row of SELECT_ASSIGNMENTS. */
static bool complete(struct request *request, const struct course *course, cJSON *assignment,
                     struct error *err)
{
    const char *device = queue_device(request->site->queue)->name;
    bool open = row_integer(assignment, "open");
    AUTO_FREE char *versions = library_versions(request->library);
    double possible = 0;
    cJSON *problems;

    json_set(assignment, "open", cJSON_CreateBool(open));
    if (!store_read(request->site->store,
                    "SELECT problem, points, relative_to, tiers, " SQL_YARDSTICK " AS yardstick"
                    " FROM assignment_problems AS p LEFT JOIN (SELECT key, ?2 AS device,"
                    "  ?5 AS model, value AS problem_version FROM json_each(?4)) AS s"
                    " ON key = p.problem WHERE assignment_id = ?1 AND ?3"
                    " ORDER BY position, problem",
                    VALUES(INTEGER(row_integer(assignment, "id")), TEXT(device),
                           INTEGER(open || course->manages), TEXT(versions),
                           TEXT(model_current(device))),
                    &problems, err))
        return false;
    cJSON_AddItemToObject(assignment, "problems", problems);

    for (cJSON *problem = problems->child; problem; problem = problem->next) {
        const char *stored = json_string(problem, "tiers", "");
        cJSON *tiers;

        if (!json_parse(stored, strlen(stored), &tiers, err))
            return fail_system(err, "stored speed tiers are damaged: %s", err->message);
        json_set(problem, "tiers", tiers);

        struct worth worth = assignment_worth(problem);
        json_add_number(problem, "possible", points_possible(&worth));
        possible += points_possible(&worth);
    }
    json_add_number(assignment, "possible", points_round(possible));
    return true;
}

bool assignment_find(struct request *request, int64_t id, enum access access,
                     struct assignment *out, struct error *err)
{
    out->id = id;
    if (!store_read_one(request->site->store, SELECT_ASSIGNMENTS " WHERE id = ?1",
                        VALUES(INTEGER(id)), &out->json, err))
        return false;
    if (course_find(request, row_integer(out->json, "course"), access, &out->course, err))
        return complete(request, &out->course, out->json, err);

    if (err->kind == ERROR_INPUT && !out->course.json)
        return fail_input(err, "there is no such assignment, or you are not in its course");
    return false;
}

bool assignment_in_route(struct request *request, enum access access, struct assignment *out,
                         struct error *err)
{
    return assignment_find(request, request_id(request), access, out, err);
}

bool assignment_list(struct request *request, const struct course *course, cJSON **out,
                     struct error *err)
{
    if (!store_read(request->site->store,
                    SELECT_ASSIGNMENTS " WHERE course_id = ?1 ORDER BY due_at, id",
                    VALUES(INTEGER(course->id)), out, err))
        return false;

    for (cJSON *assignment = (*out)->child; assignment; assignment = assignment->next) {
        if (!complete(request, course, assignment, err))
            return false;
    }
    return true;
}

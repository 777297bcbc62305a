/* Assignments, as the request's user may see them: until one opens, a student gets it with no
 * problems. */
#pragma once

#include "server/courses/course.h"
#include "server/courses/points.h"
#include "server/store/baselines.h"
#include "server/store/privacy.h"

#define ASSIGNMENT_PROBLEM_LIMIT 50

struct assigned_problem {
    const char *id;
    struct rubric rubric;
    enum baseline relative_to;
    double baseline;          /* its score on the server's own device; 0 until that is measured */
    const char *stored_tiers; /* the JSON from which the rubric's tiers were read */
};

/* Times are Unix seconds. */
struct assignment {
    int64_t id;
    struct course course;
    const char *title;
    const char *time_zone;
    int64_t opens;
    bool is_open;
    struct deadline deadline;
    enum board_privacy leaderboard;
    struct assigned_problem *problems;
    size_t problem_count;
};

/* Starts as {0}. */
struct assignments {
    struct assignment *items;
    size_t count;
};

void assignment_free(struct assignment **assignment);
void assignments_free(struct assignments *assignments);

#define AUTO_ASSIGNMENT __attribute__((cleanup(assignment_free)))
#define AUTO_ASSIGNMENTS __attribute__((cleanup(assignments_free)))

/* Refuses as course_find does. */
bool assignment_find(struct request *request, int64_t id, enum course_access access,
                     struct assignment **out, struct error *err);
bool assignment_in_route(struct request *request, enum course_access access,
                         struct assignment **out, struct error *err);

/* In order of deadline. */
bool assignments_read(struct request *request, const struct course *course, struct assignments *out,
                      struct error *err);

/* The most points that can be earned. */
double assignment_possible(const struct assignment *assignment);

/* As web/openapi.json describes them. */
cJSON *tiers_to_json(const struct rubric *rubric);
cJSON *assigned_problem_to_json(const struct assigned_problem *problem);
cJSON *assignment_to_json(const struct assignment *assignment);
cJSON *assignments_to_json(const struct assignments *assignments);

/* Reading assignments. Each is the JSON that web/openapi.json describes; until it opens, a student
 * gets it with no problems. */
#pragma once

#include "server/courses/course.h"
#include "server/courses/points.h"

#define ASSIGNMENT_PROBLEM_LIMIT 50

/* Starts as {0}. */
struct assignment {
    int64_t id;
    cJSON *json;
    struct course course;
};

void assignment_free(struct assignment *assignment);

#define AUTO_ASSIGNMENT __attribute__((cleanup(assignment_free)))

/* Refuses as course_find does. */
bool assignment_find(struct request *request, int64_t id, enum access access,
                     struct assignment *out, struct error *err);
bool assignment_in_route(struct request *request, enum access access, struct assignment *out,
                         struct error *err);

/* In order of deadline. */
bool assignment_list(struct request *request, const struct course *course, cJSON **out,
                     struct error *err);

/* From an item of an assignment's "problems". */
struct worth assignment_worth(const cJSON *problem);

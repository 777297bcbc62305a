/* Courses, and who may do what in one. A function that takes a `struct course` trusts that it was
 * found with the right access. `input` is as input_read gives it. */
#pragma once

#include "server/courses/input.h"

enum course_access {
    ACCESS_MEMBER,  /* its students, and its managers */
    ACCESS_MANAGER, /* its instructors, and admins */
};

/* In a query for a member of the staff, with STAFF_VALUES as ?1 and ?2: whether they manage the
 * course in the column course_id. */
#define SQL_MANAGES \
    "(?2 OR course_id IN (SELECT i.course_id FROM course_instructors AS i WHERE i.user_id = ?1))"
#define STAFF_VALUES(user) INTEGER((user).id), INTEGER((user).role == ROLE_ADMIN)

/* A course, as the request's user may see it. */
struct course {
    int64_t id;
    char title[TITLE_LIMIT + 1];
    bool manages;       /* whether the user does */
    char join_code[16]; /* empty if joining is off, and for a student */
    int student_count;
};

cJSON *course_to_json(const struct course *course);

/* Outsiders get 404, and a student who needs to be a manager 403. */
bool course_find(struct request *request, int64_t id, enum course_access access, struct course *out,
                 struct error *err);

/* The same, for the id in the route. */
bool course_in_route(struct request *request, enum course_access access, struct course *out,
                     struct error *err);

/* An array of the user's courses, the newest first. */
bool courses_read_json(struct request *request, cJSON **out, struct error *err);

/* Takes {"title"}. The user becomes its instructor. */
bool course_create(struct request *request, const cJSON *input, int64_t *id, struct error *err);

/* What a manager does to a course. */
typedef bool course_action(struct request *request, const struct course *course, const cJSON *input,
                           struct error *err);

/* Takes "title", "join_code" ("renew" or "off"), or both. */
course_action course_change;

/* Refuses one that has assignments. */
course_action course_delete;

/* Does it to the route's course, with the request's input. */
bool course_act(struct request *request, course_action *action, struct error *err);

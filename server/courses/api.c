#include "base/csv.h"
#include "base/memory.h"
#include "server/courses/assignment_edit.h"
#include "server/courses/board.h"
#include "server/courses/grades.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/courses/invitations.h"
#include "server/courses/joining.h"
#include "server/courses/people.h"
#include "server/courses/roster_import.h"

#include <inttypes.h>

typedef bool course_reader(struct request *request, const struct course *course, cJSON **out,
                           struct error *err);

static bool respond_reading(struct request *request, enum access access, course_reader *read,
                            struct error *err)
{
    AUTO_COURSE struct course course = {0};
    AUTO_JSON cJSON *json = NULL;

    return course_in_route(request, access, &course, err) && read(request, &course, &json, err) &&
           respond_json(request, json);
}

static bool respond_course(struct request *request, int64_t id, struct error *err)
{
    AUTO_COURSE struct course course = {0};

    return course_find(request, id, ACCESS_MEMBER, &course, err) &&
           respond_json(request, course.json);
}

static bool respond_assignment(struct request *request, int64_t id, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};

    return assignment_find(request, id, ACCESS_MEMBER, &assignment, err) &&
           respond_json(request, assignment.json);
}

static bool mark_created(struct request *request, const char *kind, int64_t id)
{
    request->response.status = MHD_HTTP_CREATED;
    request->response.location = xformat("/api/%s/%" PRId64, kind, id);
    return true;
}

bool api_courses(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *courses = NULL;

    return course_list(request, &courses, err) && respond_json(request, courses);
}

bool api_create_course(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *input = NULL;
    int64_t id;

    return input_read(request, &input, err) && course_create(request, input, &id, err) &&
           respond_course(request, id, err) && mark_created(request, "courses", id);
}

bool api_join(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *input = NULL;
    int64_t id;

    return input_read(request, &input, err) &&
           join_by_code(request, json_string(input, "code", ""), &id, err) &&
           respond_course(request, id, err);
}

bool api_course(struct request *request, struct error *err)
{
    AUTO_COURSE struct course course = {0};

    return course_in_route(request, ACCESS_MEMBER, &course, err) &&
           respond_json(request, course.json);
}

bool api_change_course(struct request *request, struct error *err)
{
    return course_act(request, course_change, err) && api_course(request, err);
}

bool api_delete_course(struct request *request, struct error *err)
{
    return api_course(request, err) && course_act(request, course_delete, err);
}

bool api_people(struct request *request, struct error *err)
{
    return respond_reading(request, ACCESS_MANAGER, people_list, err);
}

/* The course is found once, since an instructor may remove themselves. */
static bool change_people(struct request *request, course_action *action, struct error *err)
{
    AUTO_COURSE struct course course = {0};
    AUTO_JSON cJSON *input = NULL;
    AUTO_JSON cJSON *people = NULL;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           input_read(request, &input, err) && action(request, &course, input, err) &&
           people_list(request, &course, &people, err) && respond_json(request, people);
}

bool api_add_student(struct request *request, struct error *err)
{
    return change_people(request, people_add_student, err);
}

bool api_remove_student(struct request *request, struct error *err)
{
    return change_people(request, people_remove_student, err);
}

bool api_add_instructor(struct request *request, struct error *err)
{
    return change_people(request, people_add_instructor, err);
}

bool api_remove_instructor(struct request *request, struct error *err)
{
    return change_people(request, people_remove_instructor, err);
}

bool api_roster(struct request *request, struct error *err)
{
    AUTO_COURSE struct course course = {0};
    AUTO_FREE char *text = NULL;
    AUTO_JSON cJSON *report = NULL;
    int64_t apply = 0;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           request_query_integer(request, "apply", 0, 1, &apply, err) &&
           csv_decode(text_string(&request->body), request->body.length, &text, err) &&
           roster_import(request, &course, text, apply, &report, err) &&
           respond_json(request, report);
}

bool api_links(struct request *request, struct error *err)
{
    return course_act(request, invitations_download, err);
}

bool api_gradebook(struct request *request, struct error *err)
{
    return respond_reading(request, ACCESS_MEMBER, grades_read_book, err);
}

bool api_assignments(struct request *request, struct error *err)
{
    return respond_reading(request, ACCESS_MEMBER, assignment_list, err);
}

bool api_create_assignment(struct request *request, struct error *err)
{
    AUTO_COURSE struct course course = {0};
    AUTO_JSON cJSON *input = NULL;
    int64_t id;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           input_read(request, &input, err) &&
           assignment_create(request, &course, input, &id, err) &&
           respond_assignment(request, id, err) && mark_created(request, "assignments", id);
}

bool api_assignment(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};

    return assignment_in_route(request, ACCESS_MEMBER, &assignment, err) &&
           respond_json(request, assignment.json);
}

bool api_change_assignment(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *input = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           input_read(request, &input, err) &&
           assignment_change(request, &assignment, input, err) &&
           respond_assignment(request, assignment.id, err);
}

bool api_delete_assignment(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           assignment_delete(request, &assignment, err) && respond_json(request, assignment.json);
}

bool api_extend(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *input = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           input_read(request, &input, err) &&
           assignment_extend(request, &assignment, input, err) && api_grades(request, err);
}

bool api_grades(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *grades = NULL;

    return assignment_in_route(request, ACCESS_MEMBER, &assignment, err) &&
           grades_read(request, &assignment.course, assignment.json, &grades, err) &&
           respond_json(request, grades);
}

bool api_assignment_board(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *board = NULL;

    return assignment_in_route(request, ACCESS_MEMBER, &assignment, err) &&
           board_read(request, &assignment, &board, err) && respond_json(request, board);
}

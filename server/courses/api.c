#include "base/csv.h"
#include "base/memory.h"
#include "server/courses/assignment_board.h"
#include "server/courses/assignment_edit.h"
#include "server/courses/grades.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/courses/invitations.h"
#include "server/courses/joining.h"
#include "server/courses/people.h"
#include "server/courses/roster_import.h"

#include <inttypes.h>

static bool respond_course(struct request *request, int64_t id, struct error *err)
{
    struct course course;

    return course_find(request, id, ACCESS_MEMBER, &course, err) &&
           respond_json(request, course_to_json(&course));
}

static bool respond_people(struct request *request, const struct course *course, struct error *err)
{
    AUTO_PEOPLE struct people people = {0};

    return people_read(request, course, &people, err) &&
           respond_json(request, people_to_json(&people));
}

static bool respond_assignment(struct request *request, int64_t id, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;

    return assignment_find(request, id, ACCESS_MEMBER, &assignment, err) &&
           respond_json(request, assignment_to_json(assignment));
}

bool api_courses(struct request *request, struct error *err)
{
    cJSON *courses = NULL;

    return courses_read_json(request, &courses, err) && respond_json(request, courses);
}

bool api_create_course(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *input = NULL;
    int64_t id;

    return input_read(request, &input, err) && course_create(request, input, &id, err) &&
           respond_course(request, id, err) &&
           respond_stored(request, MHD_HTTP_CREATED, "courses", id);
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
    return respond_course(request, request_id(request), err);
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
    struct course course;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           respond_people(request, &course, err);
}

/* The course is found once, since an instructor may remove themselves. */
static bool change_people(struct request *request, course_action *action, struct error *err)
{
    struct course course;
    AUTO_JSON cJSON *input = NULL;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           input_read(request, &input, err) && action(request, &course, input, err) &&
           respond_people(request, &course, err);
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
    struct course course;
    AUTO_FREE char *text = NULL;
    AUTO_ROSTER struct roster roster = {0};
    int64_t apply = 0;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           request_query_integer(request, "apply", 0, 1, &apply, err) &&
           csv_decode(text_string(&request->body), request->body.length, &text, err) &&
           roster_import(request, &course, text, apply, &roster, err) &&
           respond_json(request, roster_to_json(&roster));
}

bool api_links(struct request *request, struct error *err)
{
    return course_act(request, invitations_download, err);
}

bool api_gradebook(struct request *request, struct error *err)
{
    AUTO_GRADEBOOK struct gradebook book = {0};
    struct course course;

    return course_in_route(request, ACCESS_MEMBER, &course, err) &&
           gradebook_read(request, &course, &book, err) &&
           respond_json(request, gradebook_to_json(&book));
}

bool api_assignments(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENTS struct assignments assignments = {0};
    struct course course;

    return course_in_route(request, ACCESS_MEMBER, &course, err) &&
           assignments_read(request, &course, &assignments, err) &&
           respond_json(request, assignments_to_json(&assignments));
}

bool api_create_assignment(struct request *request, struct error *err)
{
    struct course course;
    AUTO_JSON cJSON *input = NULL;
    int64_t id;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           input_read(request, &input, err) &&
           assignment_create(request, &course, input, &id, err) &&
           respond_assignment(request, id, err) &&
           respond_stored(request, MHD_HTTP_CREATED, "assignments", id);
}

bool api_assignment(struct request *request, struct error *err)
{
    return respond_assignment(request, request_id(request), err);
}

bool api_change_assignment(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_JSON cJSON *input = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           input_read(request, &input, err) && assignment_change(request, assignment, input, err) &&
           respond_assignment(request, assignment->id, err);
}

bool api_delete_assignment(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           assignment_delete(request, assignment, err) &&
           respond_json(request, assignment_to_json(assignment));
}

bool api_extend(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_JSON cJSON *input = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           input_read(request, &input, err) && assignment_extend(request, assignment, input, err) &&
           api_grades(request, err);
}

bool api_grades(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_GRADES struct grades grades = {0};

    return assignment_in_route(request, ACCESS_MEMBER, &assignment, err) &&
           grades_read(request, assignment, &grades, err) &&
           respond_json(request, grades_to_json(&grades));
}

bool api_assignment_board(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_ASSIGNMENT_BOARD struct assignment_board board = {0};

    return assignment_in_route(request, ACCESS_MEMBER, &assignment, err) &&
           assignment_board_read(request, assignment, &board, err) &&
           respond_json(request, assignment_board_to_json(&board));
}

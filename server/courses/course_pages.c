/* The list of courses, a course's assignments, and its gradebook. */
#include "server/courses/grades.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/courses/joining.h"
#include "server/courses/views.h"
#include "server/http/page.h"
#include "server/http/session.h"

bool courses_page_with_error(struct request *request, const char *message, struct error *err)
{
    AUTO_JSON cJSON *courses = NULL;

    if (!request->user.id)
        return session_prompt(request, message, "/courses", err);
    if (!course_list(request, &courses, err))
        return false;

    AUTO_JSON cJSON *view = course_view(request, NULL, "Courses", "courses", message);
    json_move_into(view, "courses", &courses);
    json_add_string(view, "code",
                    message ? form_string(&request->form, "code") : request->parameter);
    json_add_string(view, "new_title", form_string(&request->form, "title"));
    cJSON_AddBoolToObject(view, "may_create", request->user.role >= ROLE_INSTRUCTOR);
    return page_respond(request, "courses/courses", view, err);
}

bool courses_page(struct request *request, struct error *err)
{
    return courses_page_with_error(request, NULL, err);
}

bool courses_create(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *input = NULL;
    int64_t id;

    return input_read(request, &input, err) && course_create(request, input, &id, err) &&
           respond_redirect_to_id(request, "/courses/", id, "");
}

bool courses_join(struct request *request, struct error *err)
{
    int64_t id;

    return join_by_code(request, form_string(&request->form, "code"), &id, err) &&
           respond_redirect_to_id(request, "/courses/", id, "");
}

/* The book of a student who asks holds that student alone. */
static bool add_own_grades(struct request *request, const struct course *course, cJSON *view,
                           struct error *err)
{
    AUTO_JSON cJSON *book = NULL;

    if (!grades_read_book(request, course, &book, err))
        return false;

    const cJSON *student = json_member(book, "students")->child;
    const cJSON *grade = student ? json_member(student, "grades")->child : NULL;
    cJSON *assignments = cJSON_DetachItemFromObject(book, "assignments");

    for (cJSON *item = assignments->child; item && grade; item = item->next, grade = grade->next) {
        cJSON_AddItemToObject(item, "grade", cJSON_Duplicate(grade, true));
        view_add_time(item, "extended", item, json_string(grade, "extension", NULL));
    }
    cJSON_AddItemToObject(view, "assignments", assignments);
    return true;
}

static bool add_assignments(struct request *request, const struct course *course, cJSON *view,
                            struct error *err)
{
    AUTO_JSON cJSON *assignments = NULL;

    if (!course->manages)
        return add_own_grades(request, course, view, err);
    if (!assignment_list(request, course, &assignments, err))
        return false;

    json_move_into(view, "assignments", &assignments);
    return true;
}

bool course_page(struct request *request, struct error *err)
{
    AUTO_COURSE struct course course = {0};
    cJSON *assignment;

    if (!course_in_route(request, ACCESS_MEMBER, &course, err))
        return false;

    AUTO_JSON cJSON *view =
        course_view(request, &course, json_string(course.json, "title", ""), "assignments", NULL);
    if (!add_assignments(request, &course, view, err))
        return false;

    cJSON_AddBoolToObject(view, "manages", course.manages);
    cJSON_ArrayForEach (assignment, json_member(view, "assignments"))
        view_add_times(assignment);
    return page_respond(request, "courses/course", view, err);
}

bool gradebook_page(struct request *request, struct error *err)
{
    AUTO_COURSE struct course course = {0};
    AUTO_JSON cJSON *book = NULL;

    if (!course_in_route(request, ACCESS_MANAGER, &course, err) ||
        !grades_read_book(request, &course, &book, err))
        return false;

    AUTO_JSON cJSON *view = course_view(request, &course, "Gradebook", "gradebook", NULL);
    view_flag_regrading(view, json_member(book, "students"), "grades");
    json_move_into(view, "book", &book);
    return page_respond(request, "courses/gradebook", view, err);
}

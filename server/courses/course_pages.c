/* The list of courses, a course's assignments, and its gradebook. */
#include "server/courses/course_views.h"
#include "server/courses/grades.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/courses/joining.h"
#include "server/http/page.h"
#include "server/http/session.h"

bool courses_page(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *courses = NULL;

    if (!request->user.id)
        return session_prompt(request, "/courses", err);
    if (!courses_read_json(request, &courses, err))
        return false;

    AUTO_JSON cJSON *view = course_view(request, NULL, "Courses", "courses");
    json_move_into(view, "courses", &courses);
    json_add_string(view, "code",
                    request->error ? form_string(&request->form, "code") : request->parameter);
    json_add_string(view, "new_title", form_string(&request->form, "title"));
    cJSON_AddBoolToObject(view, "may_create", request->user.role >= ROLE_INSTRUCTOR);
    return page_respond(request, "courses/courses", view, err);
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

/* `grade` is the viewer's own, and NULL for a manager. */
static cJSON *assignment_row(const struct assignment *assignment, const struct grade *grade)
{
    cJSON *row = view_of_assignment(assignment);

    if (grade) {
        cJSON *summary = cJSON_AddObjectToObject(row, "grade");

        json_add_number(summary, "points", grade->tally.points);
        json_add_number(summary, "pending", grade->tally.pending);
        cJSON_AddBoolToObject(summary, "late", grade->tally.late);
        view_add_time(row, "extended", assignment, grade->extension);
    }
    return row;
}

bool course_page(struct request *request, struct error *err)
{
    AUTO_GRADEBOOK struct gradebook book = {0};
    struct course course;

    /* A student's book holds that student alone. */
    if (!course_in_route(request, ACCESS_MEMBER, &course, err) ||
        !(course.manages ? assignments_read(request, &course, &book.assignments, err)
                         : gradebook_read(request, &course, &book, err)))
        return false;

    AUTO_JSON cJSON *view = course_view(request, &course, course.title, "assignments");
    cJSON *rows = cJSON_AddArrayToObject(view, "assignments");

    cJSON_AddBoolToObject(view, "manages", course.manages);
    for (size_t i = 0; i < book.assignments.count; i++)
        cJSON_AddItemToArray(rows, assignment_row(&book.assignments.items[i],
                                                  book.count > 0 ? &book.rows->grades[i] : NULL));
    return page_respond(request, "courses/course", view, err);
}

bool gradebook_page(struct request *request, struct error *err)
{
    AUTO_GRADEBOOK struct gradebook book = {0};
    struct course course;

    if (!course_in_route(request, ACCESS_MANAGER, &course, err) ||
        !gradebook_read(request, &course, &book, err))
        return false;

    AUTO_JSON cJSON *view = course_view(request, &course, "Gradebook", "gradebook");
    view_flag_regrading(view, &book.total);
    json_add(view, "book", gradebook_to_json(&book));
    return page_respond(request, "courses/gradebook", view, err);
}

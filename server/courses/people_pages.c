/* A course's people and settings, and the import of its roster. */
#include "base/csv.h"
#include "base/memory.h"
#include "server/courses/course_views.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/courses/invitations.h"
#include "server/courses/people.h"
#include "server/courses/roster_import.h"
#include "server/display/display.h"
#include "server/http/page.h"

/* What the query's "do" may be. */
static const struct {
    const char *name;
    course_action *action;
} actions[] = {
    {"change", course_change},
    {"delete", course_delete},
    {"links", invitations_download},
    {"add_student", people_add_student},
    {"remove_student", people_remove_student},
    {"add_instructor", people_add_instructor},
    {"remove_instructor", people_remove_instructor},
};

/* In the preview's order, with those that need attention first. */
static const struct {
    enum roster_action action;
    const char *words;
} outcomes[] = {
    {ROSTER_ERROR, "Must be mended"},     {ROSTER_CREATE, "New account"},
    {ROSTER_ENROL, "Existing account"},   {ROSTER_UPDATE, "Enrolled; new details"},
    {ROSTER_KEEP, "Enrolled; no change"}, {ROSTER_SKIP, "Skipped"},
};

bool people_page(struct request *request, struct error *err)
{
    struct course course;
    AUTO_PEOPLE struct people people = {0};
    int invited = 0;

    if (!course_in_route(request, ACCESS_MANAGER, &course, err) ||
        !people_read(request, &course, &people, err))
        return false;

    for (size_t i = 0; i < people.student_count; i++)
        invited += people.students[i].invited;

    AUTO_JSON cJSON *view = course_view(request, &course, "People", "people");
    json_add(view, "people", people_to_json(&people));
    json_add_number(view, "invited_count", invited);
    display_add(view, "join_link", request_link(request, "/join/", course.join_code));
    cJSON_AddItemToObject(cJSON_AddObjectToObject(view, "typed"),
                          request_query_string(request, "do"), input_from_form(&request->form));
    return page_respond(request, "courses/people", view, err);
}

bool people_act(struct request *request, struct error *err)
{
    struct course course;
    struct error gone;
    size_t i = 0;

    while (i < COUNT_OF(actions) &&
           !string_equal(actions[i].name, request_query_string(request, "do")))
        i++;
    if (i == COUNT_OF(actions))
        return fail_input(err, "this form does not say what to do");
    if (!course_act(request, actions[i].action, err))
        return false;
    if (request->response.disposition)
        return true;

    /* The course may now be deleted, or somebody else's. */
    return respond_redirect(request, course_in_route(request, ACCESS_MANAGER, &course, &gone)
                                         ? request->path
                                         : "/courses");
}

/* The rows in groups, by what will happen to them. */
static void add_groups(cJSON *view, const struct roster *roster)
{
    cJSON *groups = cJSON_AddArrayToObject(view, "groups");

    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        enum roster_action action = outcomes[i].action;
        size_t count = roster_count(roster, action);

        if (count == 0)
            continue;

        cJSON *group = json_append_object(groups);
        cJSON *rows = cJSON_AddArrayToObject(group, "rows");
        json_add_string(group, "action", roster_action_names[action]);
        json_add_string(group, "words", outcomes[i].words);
        json_add_number(group, "count", (double)count);
        for (size_t j = 0; j < roster->row_count; j++) {
            if (roster->rows[j].action == action)
                cJSON_AddItemToArray(rows, roster_row_to_json(&roster->rows[j]));
        }
    }
}

/* The chosen file, or else what was pasted. */
static bool read_roster(const struct request *request, char **out, struct error *err)
{
    const struct form_field *file = form_field(&request->form, "file");
    const struct form_field *field =
        file && file->file_name ? file : form_field(&request->form, "text");

    return csv_decode(field ? text_string(&field->value) : "", field ? field->value.length : 0, out,
                      err);
}

static bool show_roster(struct request *request, const struct course *course, const char *text,
                        const struct roster *preview, struct error *err)
{
    AUTO_JSON cJSON *view = course_view(request, course, "Import a roster", "people");

    json_add_string(view, "text", text);
    if (preview) {
        add_groups(view, preview);
        json_add(view, "report", roster_to_json(preview));
    }
    return page_respond(request, "courses/roster", view, err);
}

bool roster_page(struct request *request, struct error *err)
{
    struct course course;
    AUTO_FREE char *text = NULL;
    struct error shown_already;

    if (!course_in_route(request, ACCESS_MANAGER, &course, err))
        return false;
    if (!read_roster(request, &text, &shown_already))
        text = xstrdup(form_string(&request->form, "text"));
    return show_roster(request, &course, text, NULL, err);
}

bool roster_submit(struct request *request, struct error *err)
{
    bool apply = form_field(&request->form, "apply");
    struct course course;
    AUTO_FREE char *text = NULL;
    AUTO_ROSTER struct roster roster = {0};

    if (!course_in_route(request, ACCESS_MANAGER, &course, err) ||
        !read_roster(request, &text, err) ||
        !roster_import(request, &course, text, apply, &roster, err))
        return false;

    return apply ? respond_redirect_to_id(request, "/courses/", course.id, "/people")
                 : show_roster(request, &course, text, &roster, err);
}

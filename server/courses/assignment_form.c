/* The form that creates or edits an assignment. Its fields are the assignment's members, and for
 * each row N of problems problemN, pointsN, relative_toN and tiersN. */
#include "base/file.h"
#include "base/memory.h"
#include "base/zone_time.h"
#include "runner/problem/description.h"
#include "server/courses/assignment_edit.h"
#include "server/courses/course_views.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/http/page.h"

#include <string.h>

#define BLANK_ROWS 3

static const char *const row_keys[] = {"problem", "points", "relative_to", "tiers"};

/* What the form holds, in the shape of an assignment. Rows with no problem are left out. */
static cJSON *read_form(const struct form *form)
{
    cJSON *input = input_from_form(form);
    cJSON *problems = cJSON_CreateArray();

    for (int i = 0; i < ASSIGNMENT_PROBLEM_LIMIT; i++) {
        AUTO_JSON cJSON *row = cJSON_CreateObject();

        for (size_t j = 0; j < COUNT_OF(row_keys); j++) {
            AUTO_FREE char *name = xformat("%s%d", row_keys[j], i);

            json_add_string(row, row_keys[j], json_string(input, name, ""));
            cJSON_DeleteItemFromObjectCaseSensitive(input, name);
        }
        if (input_has(row, "problem"))
            cJSON_AddItemToArray(problems, cJSON_Duplicate(row, true));
    }
    cJSON_DeleteItemFromObjectCaseSensitive(input, "problems");
    cJSON_AddItemToObject(input, "problems", problems);
    return input;
}

/* The rules, and no problems, as an instructor would have typed them. */
static cJSON *rules_as_typed(const struct assignment *assignment)
{
    cJSON *typed = cJSON_CreateObject();

    json_add_string(typed, "time_zone", assignment->time_zone);
    json_add_number(typed, "late_penalty", assignment->deadline.penalty);
    json_add_number(typed, "late_penalty_cap", assignment->deadline.cap);
    json_add_string(typed, "leaderboard", board_privacy_names[assignment->leaderboard]);
    cJSON_AddArrayToObject(typed, "problems");
    return typed;
}

static void add_problem_as_typed(cJSON *rows, const struct assigned_problem *problem)
{
    cJSON *row = json_append_object(rows);
    AUTO_TEXT struct text tiers = {0};

    for (size_t i = 0; i < problem->rubric.tier_count; i++)
        text_format(&tiers, "%s%.15gx: %.15g", i > 0 ? ", " : "", problem->rubric.tiers[i].within,
                    problem->rubric.tiers[i].points);

    json_add_string(row, "problem", problem->id);
    json_add_number(row, "points", problem->rubric.correct);
    json_add_string(row, "relative_to", baseline_names[problem->relative_to]);
    json_add_string(row, "tiers", text_string(&tiers));
}

static cJSON *as_typed(const struct assignment *assignment)
{
    cJSON *typed = rules_as_typed(assignment);
    struct label opens = time_stamp(assignment->opens);
    struct label due = time_stamp(assignment->deadline.due);
    AUTO_ZONE struct zone *zone = NULL;
    struct error unknown;

    if (zone_load(assignment->time_zone, &zone, &unknown)) {
        opens = time_as_typed(zone, assignment->opens, 0);
        due = time_as_typed(zone, assignment->deadline.due, DEADLINE_SECOND);
    }
    json_add_string(typed, "title", assignment->title);
    json_add_string(typed, "opens_at", opens.text);
    json_add_string(typed, "due_at", due.text);

    for (size_t i = 0; i < assignment->problem_count; i++)
        add_problem_as_typed(cJSON_GetObjectItem(typed, "problems"), &assignment->problems[i]);
    return typed;
}

/* Makes "chose".VALUE true, for a template to mark that option. */
static void mark_choice(cJSON *object, const char *key)
{
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(object, "chose"), json_string(object, key, ""));
}

/* A browser's picker cannot hold an offset, which is how an ambiguous time is settled. */
static void add_input_type(cJSON *view, const char *key, const char *typed, const char *message)
{
    bool is_plain = !typed[0] || strlen(typed) == strlen("2026-01-31T09:30");
    bool needs_offset = message && strstr(message, "comes twice");

    json_add_string(view, key, is_plain && !needs_offset ? "datetime-local" : "text");
}

static void add_suggestions(cJSON *view, const struct library *library)
{
    AUTO_NAMES char **names = zone_names();
    cJSON *zones = cJSON_AddArrayToObject(view, "zones");

    for (char **name = names; *name; name++)
        cJSON_AddItemToArray(zones, cJSON_CreateString(*name));
    cJSON_AddItemToObject(view, "library", library_list_json(library));
}

/* Takes `typed`. */
static bool show(struct request *request, cJSON *view, cJSON *typed, struct error *err)
{
    cJSON *rows = cJSON_GetObjectItem(typed, "problems");
    int number = 0;

    for (int i = 0; i < BLANK_ROWS && cJSON_GetArraySize(rows) < ASSIGNMENT_PROBLEM_LIMIT; i++)
        json_append_object(rows);
    for (cJSON *row = rows->child; row; row = row->next) {
        json_add_number(row, "row", number++);
        mark_choice(row, "relative_to");
    }

    mark_choice(typed, "leaderboard");
    add_input_type(view, "opens_type", json_string(typed, "opens_at", ""), request->error);
    add_input_type(view, "due_type", json_string(typed, "due_at", ""), request->error);
    add_suggestions(view, request->library);
    cJSON_AddItemToObject(view, "typed", typed);
    return page_respond(request, "courses/assignment-form", view, err);
}

/* A course's rules seldom change from one assignment to the next. */
static bool make_defaults(struct request *request, const struct course *course, cJSON **out,
                          struct error *err)
{
    static const struct assignment first = {.time_zone = "",
                                            .deadline = {.penalty = 10, .cap = 100}};
    AUTO_ASSIGNMENT struct assignment *latest = NULL;
    int64_t id;

    if (!store_query(request->site->store, "SELECT max(id) FROM assignments WHERE course_id = ?1",
                     VALUES(INTEGER(course->id)), into_integer(&id), err) ||
        (id && !assignment_find(request, id, ACCESS_MANAGER, &latest, err)))
        return false;

    *out = rules_as_typed(latest ? latest : &first);
    return true;
}

bool new_assignment_page(struct request *request, struct error *err)
{
    struct course course;
    cJSON *typed;

    if (!course_in_route(request, ACCESS_MANAGER, &course, err))
        return false;
    if (request->form.count > 0)
        typed = read_form(&request->form);
    else if (!make_defaults(request, &course, &typed, err))
        return false;

    AUTO_JSON cJSON *view = course_view(request, &course, "New assignment", "new");
    return show(request, view, typed, err);
}

bool new_assignment_submit(struct request *request, struct error *err)
{
    struct course course;
    AUTO_JSON cJSON *input = read_form(&request->form);
    int64_t id;

    if (json_member(input, "more"))
        return new_assignment_page(request, err);

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           form_check_text(&request->form, err) &&
           assignment_create(request, &course, input, &id, err) &&
           respond_redirect_to_id(request, "/assignments/", id, "");
}

bool edit_assignment_page(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;

    if (!assignment_in_route(request, ACCESS_MANAGER, &assignment, err))
        return false;

    AUTO_JSON cJSON *view = assignment_view(request, assignment, "edit");
    cJSON *typed = request->form.count > 0 ? read_form(&request->form) : as_typed(assignment);
    return show(request, view, typed, err);
}

bool edit_assignment_submit(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_JSON cJSON *input = read_form(&request->form);

    if (json_member(input, "more"))
        return edit_assignment_page(request, err);

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           form_check_text(&request->form, err) &&
           assignment_change(request, assignment, input, err) &&
           respond_redirect_to_id(request, "/assignments/", assignment->id, "");
}

bool edit_assignment_delete(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           assignment_delete(request, assignment, err) &&
           respond_redirect_to_id(request, "/courses/", assignment->course.id, "");
}

/* An assignment's own page, its grades and extensions, and its leaderboard. */
#include "base/memory.h"
#include "server/courses/assignment_edit.h"
#include "server/courses/board.h"
#include "server/courses/grades.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/courses/views.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/standings/views.h"
#include "server/store/models.h"

#include <math.h>

static char *figure_on(const char *device, double score)
{
    return display_figure(score, string_equal(device, EMULATOR_DEVICE_NAME));
}

/* Rounded up, so that a score which just misses a tier never seems to reach it. */
static char *ratio_label(double ratio)
{
    return xformat("%.2f×", ceil(ratio * 100 - 1e-9) / 100);
}

static void describe_problem(const struct request *request, cJSON *item)
{
    const char *device = queue_device(request->site->queue)->name;
    const char *id = json_string(item, "problem", "");
    double yardstick = json_number(item, "yardstick", 0);
    const struct problem *problem;
    struct error gone;
    cJSON *tier;

    bool offered = library_find(request->library, id, &problem, &gone);
    cJSON_AddBoolToObject(item, "offered", offered);
    json_add_string(item, "name", offered ? problem_title(problem) : id);
    cJSON_AddBoolToObject(item, "by_par", json_string_is(item, "relative_to", "par"));

    cJSON_ArrayForEach (tier, json_member(item, "tiers")) {
        cJSON_AddBoolToObject(tier, "instead", tier != json_member(item, "tiers")->child);
        if (yardstick > 0)
            display_add(tier, "limit",
                        figure_on(device, yardstick * json_number(tier, "within", 0)));
    }
}

static void describe_mark(cJSON *mark)
{
    bool accepted = cJSON_IsNumber(json_member(mark, "score"));
    double ratio = json_number(mark, "ratio", 0);

    cJSON_AddBoolToObject(mark, "accepted", accepted);
    cJSON_AddBoolToObject(mark, "outdated",
                          accepted && model_is_outdated(json_string(mark, "model", "")));
    cJSON_AddBoolToObject(mark, "unmeasured", cJSON_IsNull(json_member(mark, "speed")));
    display_add(mark, "outcome", string_replace(json_string(mark, "verdict", ""), "_", " "));
    if (accepted)
        display_add(mark, "figure",
                    figure_on(json_string(mark, "device", ""), json_number(mark, "score", 0)));
    if (ratio > 0)
        display_add(mark, "times", ratio_label(ratio));
}

/* Puts each of the student's marks with its problem. */
static void add_own_grade(cJSON *view, const cJSON *grade)
{
    const cJSON *assignment = json_member(view, "assignment");
    const cJSON *mark = json_member(grade, "problems")->child;
    cJSON *problem = json_member(assignment, "problems")->child;

    for (; problem && mark; problem = problem->next, mark = mark->next) {
        cJSON *shown = cJSON_Duplicate(mark, true);

        describe_mark(shown);
        view_add_time(shown, "received", assignment, json_string(mark, "received_at", NULL));
        cJSON_AddItemToObject(problem, "mark", shown);
    }
    view_add_time(view, "extended", assignment, json_string(grade, "extension", NULL));
    cJSON_AddItemToObject(view, "grade", cJSON_Duplicate(grade, true));
}

static char *describe_lateness(const cJSON *assignment)
{
    double penalty = json_number(assignment, "late_penalty", 0);
    double cap = json_number(assignment, "late_penalty_cap", 0);

    if (fmin(penalty, cap) == 0)
        return xstrdup("No penalty");
    if (fmin(penalty, cap) == 100)
        return xstrdup("No points");
    if (cap <= penalty)
        return xformat("%g%% off", cap);
    if (cap < 100)
        return xformat("%g%% off a day, up to %g%%", penalty, cap);
    return xformat("%g%% off a day", penalty);
}

bool assignment_page(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *grades = NULL;
    cJSON *problem;

    if (!assignment_in_route(request, ACCESS_MEMBER, &assignment, err) ||
        (!assignment.course.manages &&
         !grades_read(request, &assignment.course, assignment.json, &grades, err)))
        return false;

    AUTO_JSON cJSON *view = assignment_view(request, &assignment, "problems", NULL);
    display_add(view, "lateness", describe_lateness(assignment.json));
    cJSON_ArrayForEach (problem, json_member(json_member(view, "assignment"), "problems"))
        describe_problem(request, problem);
    if (grades && grades->child)
        add_own_grade(view, grades->child);
    return page_respond(request, "courses/assignment", view, err);
}

bool grades_page_with_error(struct request *request, const char *message, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *grades = NULL;
    cJSON *student;
    cJSON *mark;

    if (!assignment_in_route(request, ACCESS_MANAGER, &assignment, err) ||
        !grades_read(request, &assignment.course, assignment.json, &grades, err))
        return false;

    cJSON_ArrayForEach (student, grades) {
        view_add_time(student, "extended", assignment.json,
                      json_string(student, "extension", NULL));
        cJSON_ArrayForEach (mark, json_member(student, "problems"))
            describe_mark(mark);
    }

    AUTO_JSON cJSON *view = assignment_view(request, &assignment, "grades", message);
    view_flag_regrading(view, grades, "problems");
    json_move_into(view, "grades", &grades);
    cJSON_AddItemToObject(view, "typed", input_from_form(&request->form));
    return page_respond(request, "courses/grades", view, err);
}

bool grades_page(struct request *request, struct error *err)
{
    return grades_page_with_error(request, NULL, err);
}

bool grades_extend(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *input = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           input_read(request, &input, err) &&
           assignment_extend(request, &assignment, input, err) &&
           respond_redirect_to_id(request, "/assignments/", assignment.id, "/grades#extensions");
}

bool assignment_board_page(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment assignment = {0};
    AUTO_JSON cJSON *board = NULL;
    cJSON *entry;
    const cJSON *score;

    if (!assignment_in_route(request, ACCESS_MEMBER, &assignment, err) ||
        !board_read(request, &assignment, &board, err))
        return false;

    bool emulated = json_string_is(board, "device", EMULATOR_DEVICE_NAME);
    cJSON_ArrayForEach (entry, json_member(board, "entries")) {
        cJSON *figures = cJSON_AddArrayToObject(entry, "figures");

        display_add(entry, "times", ratio_label(json_number(entry, "ratio", 0)));
        cJSON_ArrayForEach (score, json_member(entry, "scores")) {
            AUTO_FREE char *figure = emulated
                                         ? xstrdup(count_label(llround(score->valuedouble)).text)
                                         : display_figure(score->valuedouble, false);

            cJSON_AddItemToArray(figures, cJSON_CreateString(cJSON_IsNumber(score) ? figure : "–"));
        }
    }

    AUTO_JSON cJSON *view = assignment_view(request, &assignment, "board", NULL);
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(view, "is"),
                          json_string(board, "leaderboard", ""));
    view_add_models(view, request, board);
    json_move_into(view, "board", &board);
    return page_respond(request, "courses/board", view, err);
}

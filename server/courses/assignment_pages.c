/* An assignment's own page, its grades and extensions, and its leaderboard. */
#include "base/memory.h"
#include "server/courses/assignment_board.h"
#include "server/courses/assignment_edit.h"
#include "server/courses/course_views.h"
#include "server/courses/grades.h"
#include "server/courses/handlers.h"
#include "server/courses/input.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/standings/standings_views.h"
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

static cJSON *mark_view(const struct mark *mark)
{
    const struct marked_attempt *counted = &mark->counted;
    cJSON *view = mark_to_json(mark);

    cJSON_AddBoolToObject(view, "accepted", counted->accepted);
    cJSON_AddBoolToObject(view, "outdated", counted->accepted && model_is_outdated(counted->model));
    cJSON_AddBoolToObject(view, "unmeasured", mark->awaits_baseline);
    display_add(view, "outcome", string_replace(counted->verdict, "_", " "));
    if (counted->accepted)
        display_add(view, "figure", figure_on(counted->device, counted->work.score));
    if (mark->ratio > 0)
        display_add(view, "times", ratio_label(mark->ratio));
    return view;
}

/* `mark` is the viewer's own, and NULL for a manager. */
static cJSON *problem_view(const struct request *request, const struct assignment *assignment,
                           const struct assigned_problem *assigned, const struct mark *mark)
{
    const struct problem *problem = library_get(request->library, assigned->id);
    const char *device = queue_device(request->site->queue)->name;
    cJSON *view = assigned_problem_to_json(assigned);
    cJSON *bonuses = cJSON_AddArrayToObject(view, "bonuses");

    cJSON_AddBoolToObject(view, "offered", problem != NULL);
    json_add_string(view, "name", problem ? problem_title(problem) : assigned->id);
    cJSON_AddBoolToObject(view, "by_par", assigned->relative_to == BASELINE_PAR);

    for (size_t i = 0; i < assigned->rubric.tier_count; i++) {
        const struct tier *tier = &assigned->rubric.tiers[i];
        cJSON *bonus = json_append_object(bonuses);

        json_add_number(bonus, "within", tier->within);
        json_add_number(bonus, "points", tier->points);
        cJSON_AddBoolToObject(bonus, "instead", i > 0);
        if (assigned->baseline > 0)
            display_add(bonus, "limit", figure_on(device, assigned->baseline * tier->within));
    }

    if (mark) {
        cJSON *shown = mark_view(mark);

        view_add_time(shown, "received", assignment, mark->counted.work.received);
        json_add(view, "mark", shown);
    }
    return view;
}

static char *describe_lateness(const struct deadline *deadline)
{
    double penalty = deadline->penalty;
    double cap = deadline->cap;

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
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_GRADES struct grades grades = {0};

    if (!assignment_in_route(request, ACCESS_MEMBER, &assignment, err) ||
        (!assignment->course.manages && !grades_read(request, assignment, &grades, err)))
        return false;

    const struct grade *own = grades.count > 0 ? grades.items : NULL;
    AUTO_JSON cJSON *view = assignment_view(request, assignment, "problems");
    cJSON *problems = cJSON_AddArrayToObject(view, "problems");

    display_add(view, "lateness", describe_lateness(&assignment->deadline));
    for (size_t i = 0; i < assignment->problem_count; i++)
        cJSON_AddItemToArray(problems, problem_view(request, assignment, &assignment->problems[i],
                                                    own ? &own->marks[i] : NULL));
    if (own) {
        view_add_time(view, "extended", assignment, own->extension);
        json_add_number(cJSON_AddObjectToObject(view, "grade"), "points", own->tally.points);
    }
    return page_respond(request, "courses/assignment", view, err);
}

static cJSON *grade_view(const struct assignment *assignment, const struct grade *grade)
{
    cJSON *view = student_to_json(grade->student);
    cJSON *marks = cJSON_AddArrayToObject(view, "problems");

    json_add_number(view, "points", grade->tally.points);
    view_add_time(view, "extended", assignment, grade->extension);
    for (size_t i = 0; i < assignment->problem_count; i++)
        cJSON_AddItemToArray(marks, mark_view(&grade->marks[i]));
    return view;
}

bool grades_page(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_GRADES struct grades grades = {0};

    if (!assignment_in_route(request, ACCESS_MANAGER, &assignment, err) ||
        !grades_read(request, assignment, &grades, err))
        return false;

    AUTO_JSON cJSON *view = assignment_view(request, assignment, "grades");
    cJSON *rows = cJSON_AddArrayToObject(view, "grades");

    for (size_t i = 0; i < grades.count; i++)
        cJSON_AddItemToArray(rows, grade_view(assignment, &grades.items[i]));
    view_flag_regrading(view, &grades.total);
    json_add(view, "typed", input_from_form(&request->form));
    return page_respond(request, "courses/grades", view, err);
}

bool grades_extend(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_JSON cJSON *input = NULL;

    return assignment_in_route(request, ACCESS_MANAGER, &assignment, err) &&
           input_read(request, &input, err) && assignment_extend(request, assignment, input, err) &&
           respond_redirect_to_id(request, "/assignments/", assignment->id, "/grades#extensions");
}

static cJSON *entry_view(const struct assignment_board *board, const struct assignment_entry *entry)
{
    size_t problem_count = board->assignment->problem_count;
    cJSON *view = assignment_entry_to_json(entry, problem_count);
    cJSON *cells = cJSON_AddArrayToObject(view, "cells");

    display_add(view, "times", ratio_label(entry->ratio));
    for (size_t i = 0; i < problem_count && i < ASSIGNMENT_PROBLEM_LIMIT; i++) {
        cJSON *cell = json_append_object(cells);

        if (entry->scores[i] > 0)
            view_add_figure(cell, "figure", entry->scores[i], board->selection.emulated);
        else
            json_add_string(cell, "figure", "–");
    }
    return view;
}

bool assignment_board_page(struct request *request, struct error *err)
{
    AUTO_ASSIGNMENT struct assignment *assignment = NULL;
    AUTO_ASSIGNMENT_BOARD struct assignment_board board = {0};

    if (!assignment_in_route(request, ACCESS_MEMBER, &assignment, err) ||
        !assignment_board_read(request, assignment, &board, err))
        return false;

    AUTO_JSON cJSON *view = assignment_view(request, assignment, "board");
    cJSON *entries = cJSON_AddArrayToObject(view, "entries");

    for (size_t i = 0; i < board.count; i++)
        cJSON_AddItemToArray(entries, entry_view(&board, &board.entries[i]));
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(view, "is"),
                          board_privacy_names[assignment->leaderboard]);
    view_add_models(view, request, &board.selection);
    return page_respond(request, "courses/board", view, err);
}

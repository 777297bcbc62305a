#include "server/courses/course_views.h"

#include "base/zone_time.h"
#include "server/http/page.h"

#include <time.h>

cJSON *course_view(const struct request *request, const struct course *course, const char *title,
                   const char *tab)
{
    cJSON *view = page_view(request, title);

    cJSON_AddTrueToObject(view, "about_courses");
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(view, "at"), tab);
    if (course)
        json_add(view, "course", course_to_json(course));
    return view;
}

cJSON *assignment_view(const struct request *request, const struct assignment *assignment,
                       const char *tab)
{
    cJSON *view = course_view(request, &assignment->course, assignment->title, tab);

    json_add(view, "assignment", view_of_assignment(assignment));
    cJSON_AddBoolToObject(view, "has_board",
                          assignment->course.manages || assignment->leaderboard != BOARD_HIDDEN);
    return view;
}

cJSON *view_of_assignment(const struct assignment *assignment)
{
    cJSON *view = assignment_to_json(assignment);

    view_add_time(view, "opens", assignment, assignment->opens);
    view_add_time(view, "due", assignment, assignment->deadline.due);
    cJSON_AddBoolToObject(view, "overdue", assignment->deadline.due < time(NULL));
    return view;
}

void view_add_time(cJSON *view, const char *key, const struct assignment *assignment,
                   int64_t instant)
{
    AUTO_ZONE struct zone *zone = NULL;
    struct error unknown;

    /* The data may have moved to a machine that lacks the zone. */
    if (!instant ||
        (!zone_load(assignment->time_zone, &zone, &unknown) && !zone_load("UTC", &zone, &unknown)))
        return;

    cJSON *shown = cJSON_AddObjectToObject(view, key);
    json_add_string(shown, "stamp", time_stamp(instant).text);
    json_add_string(shown, "local", time_label(zone, instant).text);
    json_add_string(shown, "zone", zone_name(zone));
}

void view_flag_regrading(cJSON *view, const struct grade_tally *total)
{
    json_add_number(view, "to_regrade", total->needs_regrading);
    cJSON_AddBoolToObject(view, "rejudge_due", total->outdated_scores > 0);
}

#include "server/courses/views.h"

#include "base/memory.h"
#include "base/zone_time.h"
#include "server/http/page.h"

#include <time.h>

cJSON *course_view(const struct request *request, const struct course *course, const char *title,
                   const char *tab, const char *message)
{
    cJSON *view = page_view(request, title, message);

    cJSON_AddTrueToObject(view, "about_courses");
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(view, "at"), tab);
    if (course)
        cJSON_AddItemToObject(view, "course", cJSON_Duplicate(course->json, true));
    return view;
}

cJSON *assignment_view(const struct request *request, const struct assignment *assignment,
                       const char *tab, const char *message)
{
    cJSON *shown = cJSON_Duplicate(assignment->json, true);
    cJSON *view =
        course_view(request, &assignment->course, json_string(shown, "title", ""), tab, message);
    bool hidden = json_string_is(shown, "leaderboard", "hidden");

    view_add_times(shown);
    cJSON_AddItemToObject(view, "assignment", shown);
    cJSON_AddBoolToObject(view, "has_board", assignment->course.manages || !hidden);
    return view;
}

void view_add_time(cJSON *object, const char *key, const cJSON *assignment, const char *stamp)
{
    AUTO_ZONE struct zone *zone = NULL;
    struct error unknown;

    /* The data may have moved to a machine that lacks the zone. */
    if (!stamp || (!zone_load(json_string(assignment, "time_zone", ""), &zone, &unknown) &&
                   !zone_load("UTC", &zone, &unknown)))
        return;

    cJSON *shown = cJSON_AddObjectToObject(object, key);
    json_add_string(shown, "stamp", stamp);
    json_add_string(shown, "local", time_label(zone, time_from_stamp(stamp)).text);
    json_add_string(shown, "zone", zone_name(zone));
}

void view_add_times(cJSON *assignment)
{
    const char *due = json_string(assignment, "due_at", "");

    view_add_time(assignment, "opens", assignment, json_string(assignment, "opens_at", ""));
    view_add_time(assignment, "due", assignment, due);
    cJSON_AddBoolToObject(assignment, "overdue", time_from_stamp(due) < time(NULL));
}

void view_flag_regrading(cJSON *view, const cJSON *students, const char *key)
{
    const cJSON *student;
    const cJSON *mark;
    double count = 0;
    double outdated = 0;

    cJSON_ArrayForEach (student, students) {
        cJSON_ArrayForEach (mark, json_member(student, key)) {
            count += json_number(mark, "needs_regrading", 0);
            outdated += json_number(mark, "outdated_scores", 0);
        }
    }
    json_add_number(view, "to_regrade", count);
    cJSON_AddBoolToObject(view, "rejudge_due", outdated > 0);
}

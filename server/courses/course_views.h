/* What the pages about courses share. */
#pragma once

#include "server/courses/grades.h"

/* As page_view, with the "course" if there is one, and "at".TAB set for the tab that is current. */
cJSON *course_view(const struct request *request, const struct course *course, const char *title,
                   const char *tab);

/* The same, with the "assignment". */
cJSON *assignment_view(const struct request *request, const struct assignment *assignment,
                       const char *tab);

/* The assignment's JSON, with "opens", "due" and "overdue". */
cJSON *view_of_assignment(const struct assignment *assignment);

/* Adds a time, unless it is 0, as {"stamp", "local", "zone"} in the assignment's zone. */
void view_add_time(cJSON *view, const char *key, const struct assignment *assignment,
                   int64_t instant);

/* Adds "to_regrade" and "rejudge_due", from the total of all that the page shows. */
void view_flag_regrading(cJSON *view, const struct grade_tally *total);

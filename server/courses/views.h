/* What the pages about courses share. */
#pragma once

#include "server/courses/assignment.h"

/* As page_view, with the "course" if there is one, and "at".TAB set for the tab that is current. */
cJSON *course_view(const struct request *request, const struct course *course, const char *title,
                   const char *tab, const char *message);

/* The same, with the "assignment". */
cJSON *assignment_view(const struct request *request, const struct assignment *assignment,
                       const char *tab, const char *message);

/* Adds a time, if `stamp` is not NULL, as {"stamp", "local", "zone"} in the assignment's zone. */
void view_add_time(cJSON *object, const char *key, const cJSON *assignment, const char *stamp);

/* Adds "opens", "due" and "overdue" to an assignment. */
void view_add_times(cJSON *assignment);

/* Adds "to_regrade": the sum of "needs_regrading" over the array `key` of each student. */
void view_flag_regrading(cJSON *view, const cJSON *students, const char *key);

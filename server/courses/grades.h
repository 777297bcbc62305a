/* Grades, worked out from the submissions whenever they are asked for, so that a rejudge or a
 * change to the assignment shows at once. web/openapi.json describes the JSON. */
#pragma once

#include "server/courses/assignment.h"

/* An array with a grade for each student by name; for a student who asks, only their own. */
bool grades_read(struct request *request, const struct course *course, const cJSON *assignment,
                 cJSON **out, struct error *err);

/* {"assignments", "possible", "students": [{STUDENT_COLUMNS, "points", "grades": [{"assignment",
 * "points", "pending", "needs_regrading", "outdated_scores", "late", "attempts"}]}]}, limited in
 * the same way. */
bool grades_read_book(struct request *request, const struct course *course, cJSON **out,
                      struct error *err);

/* An assignment's leaderboard. It compares speed, and so gives away nobody's points. */
#pragma once

#include "server/courses/assignment.h"

/* {"leaderboard", "device", "model", "earlier_models", "rejudge_due", "problems": [ids], "entries":
 * [{"rank", "user", "own", "solved", "ratio", "scores"}]}, for the query's `model`. To a student,
 * an anonymous board has null for others' names, and a hidden one is a 403. */
bool board_read(struct request *request, const struct assignment *assignment, cJSON **out,
                struct error *err);

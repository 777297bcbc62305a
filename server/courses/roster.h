/* Reading a list of students, as a spreadsheet or a learning management system saved it. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

#define ROSTER_LIMIT MIB
#define ROSTER_ROW_LIMIT 5000

/* Takes csv_decode's text, and gives
 *   "columns": [{"heading", "used_as" (null if it is ignored)}],
 *   "rows": [{"line", "user", "full_name", "email", "student_id", "section", "action", "note"}].
 * A row's action is "skip" or "error", and its note says why; or else it is "enrol". What is wrong
 * with the file as a whole is an ERROR_INPUT. */
bool roster_read(const char *text, cJSON **out, struct error *err);

bool roster_has_action(const cJSON *row, const char *action);

/* Changes a row's action and note. */
void roster_decide(cJSON *row, const char *action, const char *note);

/* Whether both give that detail, and differently by more than letter case. */
bool roster_differ_in(const cJSON *left, const cJSON *right, const char *key);

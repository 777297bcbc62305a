#include "server/courses/roster_import.h"

#include "server/courses/invitations.h"
#include "server/courses/roster.h"
#include "server/courses/roster_match.h"

#include <inttypes.h>

#define ROW_VALUES(course_id, row)                                                       \
    VALUES(INTEGER(course_id), TEXT(json_string(row, "user", "")),                       \
           TEXT(json_string(row, "full_name", "")), TEXT(json_string(row, "email", "")), \
           TEXT(json_string(row, "student_id", "")), TEXT(json_string(row, "section", "")))

static const char *const actions[] = {"create", "enrol", "update", "keep", "skip", "error"};

static bool plan_row(sqlite3 *writer, int64_t course_id, cJSON *row, struct error *err)
{
    AUTO_JSON cJSON *account = NULL;

    if (!sql_run_one(
            writer,
            "SELECT e.user_id IS NOT NULL AS enrolled, ?3 IN ('', full_name) AND"
            " ?4 IN ('', email) AND ?5 IN ('', student_id) AND ?6 IN ('', section) AS same,"
            " id IN (SELECT user_id FROM course_instructors WHERE course_id = ?1)"
            " AS teaches FROM users LEFT JOIN enrolments AS e"
            " ON e.user_id = id AND e.course_id = ?1 WHERE name = ?2",
            ROW_VALUES(course_id, row), &account, err))
        return false;

    if (!account)
        roster_decide(row, "create", NULL);
    else if (row_integer(account, "teaches"))
        roster_decide(row, "skip", "this user teaches the course");
    else if (row_integer(account, "enrolled"))
        json_set_string(row, "action", row_integer(account, "same") ? "keep" : "update");
    return true;
}

static bool create_account(sqlite3 *writer, int64_t course_id, const char *name, struct error *err)
{
    return sql_run(writer, "INSERT INTO users (name, role) VALUES (?1, 'student')",
                   VALUES(TEXT(name)), NULL, err) &&
           sql_run(writer,
                   "INSERT INTO invitations (user_id, course_id) VALUES (last_insert_rowid(), ?1)",
                   VALUES(INTEGER(course_id)), NULL, err);
}

/* An empty cell leaves what an earlier roster said. */
static bool apply_row(sqlite3 *writer, int64_t course_id, const cJSON *row, struct error *err)
{
    if (roster_has_action(row, "error"))
        return fail_input(err, "nothing was imported, because of line %" PRId64 ": %s",
                          row_integer(row, "line"), json_string(row, "note", ""));
    if (roster_has_action(row, "skip"))
        return true;
    if (roster_has_action(row, "create") &&
        !create_account(writer, course_id, json_string(row, "user", ""), err))
        return false;

    return sql_run(writer,
                   "INSERT INTO enrolments (course_id, user_id, full_name, email, student_id,"
                   " section) SELECT ?1, id, ?3, ?4, ?5, ?6 FROM users WHERE name = ?2"
                   " ON CONFLICT DO UPDATE SET full_name = iif(?3 = '', full_name, ?3),"
                   " email = iif(?4 = '', email, ?4), student_id = iif(?5 = '', student_id, ?5),"
                   " section = iif(?6 = '', section, ?6)",
                   ROW_VALUES(course_id, row), NULL, err) &&
           invitation_adopt(writer, course_id, json_string(row, "user", ""), err);
}

static bool import_rows(sqlite3 *writer, int64_t course_id, const cJSON *rows, bool apply,
                        struct error *err)
{
    cJSON *row;

    cJSON_ArrayForEach (row, rows) {
        if ((roster_has_action(row, "enrol") && !plan_row(writer, course_id, row, err)) ||
            (apply && !apply_row(writer, course_id, row, err)))
            return false;
    }
    return true;
}

bool roster_import(struct request *request, const struct course *course, const char *text,
                   bool apply, cJSON **out, struct error *err)
{
    struct store *store = request->site->store;
    sqlite3 *writer;

    if (!roster_read(text, out, err))
        return false;

    const cJSON *rows = json_member(*out, "rows");
    if (!store_begin(store, &writer, err) ||
        !store_end(store,
                   roster_match(writer, course->id, rows, !invitations_allowed(request), err) &&
                       import_rows(writer, course->id, rows, apply, err),
                   err))
        return false;

    cJSON *counts = cJSON_AddObjectToObject(*out, "counts");
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        int count = 0;

        for (const cJSON *row = rows->child; row; row = row->next)
            count += roster_has_action(row, actions[i]);
        json_add_number(counts, actions[i], count);
    }
    cJSON_AddBoolToObject(*out, "applied", apply);
    return true;
}

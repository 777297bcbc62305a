#include "server/courses/roster_import.h"

#include "server/courses/invitations.h"
#include "server/courses/roster_match.h"

#define ROW_VALUES(course_id, row)                                                            \
    VALUES(INTEGER(course_id), TEXT((row)->user), TEXT((row)->full_name), TEXT((row)->email), \
           TEXT((row)->student_id), TEXT((row)->section))

/* How the account that a row names stands to the course. */
struct named_account {
    bool teaches;
    bool enrolled;
    bool unchanged; /* the row has no new details */
};

static const struct row_field account_fields[] = {
    FIELD(struct named_account, teaches),
    FIELD(struct named_account, enrolled),
    FIELD(struct named_account, unchanged),
    {0},
};

static bool plan_row(sqlite3 *writer, int64_t course_id, struct roster_row *row, struct error *err)
{
    AUTO_FREE struct named_account *account = NULL;

    if (!sql_query(
            writer,
            "SELECT e.user_id IS NOT NULL AS enrolled, ?3 IN ('', full_name) AND"
            " ?4 IN ('', email) AND ?5 IN ('', student_id) AND ?6 IN ('', section) AS unchanged,"
            " id IN (SELECT user_id FROM course_instructors WHERE course_id = ?1)"
            " AS teaches FROM users LEFT JOIN enrolments AS e"
            " ON e.user_id = id AND e.course_id = ?1 WHERE name = ?2",
            ROW_VALUES(course_id, row), into_rows(account_fields, &account, NULL), err))
        return false;

    if (!account)
        roster_decide(row, ROSTER_CREATE, NULL);
    else if (account->teaches)
        roster_decide(row, ROSTER_SKIP, "this user teaches the course");
    else if (account->enrolled)
        row->action = account->unchanged ? ROSTER_KEEP : ROSTER_UPDATE;
    return true;
}

static bool create_account(sqlite3 *writer, int64_t course_id, const char *name, struct error *err)
{
    return sql_run(writer, "INSERT INTO users (name, role) VALUES (?1, 'student')",
                   VALUES(TEXT(name)), err) &&
           sql_run(writer,
                   "INSERT INTO invitations (user_id, course_id) VALUES (last_insert_rowid(), ?1)",
                   VALUES(INTEGER(course_id)), err);
}

/* An empty cell leaves what an earlier roster said. */
static bool apply_row(sqlite3 *writer, int64_t course_id, const struct roster_row *row,
                      struct error *err)
{
    if (row->action == ROSTER_ERROR)
        return fail_input(err, "nothing was imported, because of line %zu: %s", row->line,
                          row->note);
    if (row->action == ROSTER_SKIP)
        return true;
    if (row->action == ROSTER_CREATE && !create_account(writer, course_id, row->user, err))
        return false;

    return sql_run(writer,
                   "INSERT INTO enrolments (course_id, user_id, full_name, email, student_id,"
                   " section) SELECT ?1, id, ?3, ?4, ?5, ?6 FROM users WHERE name = ?2"
                   " ON CONFLICT DO UPDATE SET full_name = iif(?3 = '', full_name, ?3),"
                   " email = iif(?4 = '', email, ?4), student_id = iif(?5 = '', student_id, ?5),"
                   " section = iif(?6 = '', section, ?6)",
                   ROW_VALUES(course_id, row), err) &&
           invitation_adopt(writer, course_id, row->user, err);
}

static bool import_rows(sqlite3 *writer, int64_t course_id, struct roster *roster,
                        struct error *err)
{
    for (size_t i = 0; i < roster->row_count; i++) {
        struct roster_row *row = &roster->rows[i];

        if ((row->action == ROSTER_ENROL && !plan_row(writer, course_id, row, err)) ||
            (roster->applied && !apply_row(writer, course_id, row, err)))
            return false;
    }
    return true;
}

bool roster_import(struct request *request, const struct course *course, const char *text,
                   bool apply, struct roster *out, struct error *err)
{
    struct store *store = request->site->store;
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    out->applied = apply;
    return roster_read(text, out, err) && store_begin(store, &writer, err) &&
           roster_match(writer, course->id, out, !invitations_allowed(request), err) &&
           import_rows(writer, course->id, out, err) && sql_commit(writer, err);
}

#include "server/courses/roster_import.h"

#include "server/courses/invitations.h"
#include "server/courses/people.h"
#include "server/courses/roster.h"
#include "server/store/sql.h"

#include <strings.h>

#define IN_COURSE " FROM enrolments WHERE course_id = ?1"

/* An enrolled student who has a row's email or ID. */
struct candidate {
    struct student student;
    bool is_named; /* by the row's user name */
    bool by_email;
    bool name_exists;   /* some account has the row's user name */
    bool name_enrolled; /* and it is in the course */
};

static const struct row_field candidate_fields[] = {
    FIELD(struct candidate, student.user),
    FIELD(struct candidate, student.full_name),
    FIELD(struct candidate, student.email),
    FIELD(struct candidate, student.student_id),
    FIELD(struct candidate, is_named),
    FIELD(struct candidate, by_email),
    FIELD(struct candidate, name_exists),
    FIELD(struct candidate, name_enrolled),
    {0},
};

/* An ID alone is weak, since a column headed "ID" may only number the rows. */
static bool is_same_person(const struct roster_row *row, const struct candidate *candidate)
{
    const struct student *student = &candidate->student;

    if (candidate->by_email)
        return !roster_details_differ(row->student_id, student->student_id);
    if (row->full_name[0] && student->full_name[0])
        return !roster_details_differ(row->full_name, student->full_name);
    return !roster_details_differ(row->email, student->email);
}

/* Why the row cannot be taken for the first of the candidates; NULL if it can. */
static const char *find_doubt(const struct roster_row *row, const struct candidate *candidates,
                              size_t count, bool exact_names)
{
    /* The email or the ID may only stand in for a user name. */
    bool gives_user_name =
        !string_equal(row->user, row->email) && !string_equal(row->user, row->student_id);

    if (count > 1)
        return "and another student matches too: mend the row, or remove one of them";
    if (!is_same_person(row, candidates))
        return "but other details: mend the row, or give it that user name";
    if (candidates->name_enrolled || (gives_user_name && (exact_names || candidates->name_exists)))
        return "under another account: give the row that user name, or remove that student first";
    return NULL;
}

static bool match_row(sqlite3 *writer, int64_t course_id, struct roster_row *row, bool exact_names,
                      struct error *err)
{
    AUTO_FREE struct candidate *candidates = NULL;
    size_t count;

    /* Someone who joined by the code has no details, but may have their address for a name. */
    if (!sql_query(
            writer,
            "WITH named AS (SELECT id FROM users WHERE name = ?2)"
            " SELECT name AS user, full_name, email, student_id, id IN named AS is_named,"
            " ?3 != '' AND (name = ?3 OR email = ?3 COLLATE NOCASE) AS by_email,"
            " EXISTS (SELECT 1 FROM named) AS name_exists,"
            " EXISTS (SELECT 1" IN_COURSE " AND user_id IN named) AS name_enrolled"
            " FROM enrolments JOIN users ON id = user_id WHERE course_id = ?1 AND user_id IN"
            " (SELECT user_id" IN_COURSE " AND ?3 != '' AND email = ?3 COLLATE NOCASE"
            "  UNION SELECT user_id" IN_COURSE "  AND ?4 != '' AND student_id = ?4 COLLATE NOCASE"
            "  UNION SELECT id FROM users WHERE name = ?3)"
            " ORDER BY is_named DESC, name LIMIT 2",
            VALUES(INTEGER(course_id), TEXT(row->user), TEXT(row->email), TEXT(row->student_id)),
            into_rows(candidate_fields, &candidates, &count), err))
        return false;
    if (!candidates || candidates->is_named)
        return true;

    const char *doubt = find_doubt(row, candidates, count, exact_names);
    AUTO_FREE char *note =
        xformat("the student %s has this %s, %s", candidates->student.user,
                candidates->by_email ? "email" : "ID", doubt ? doubt : "and keeps that user name");

    roster_decide(row, doubt ? ROSTER_ERROR : ROSTER_ENROL, note);
    if (!doubt) {
        free(row->user);
        row->user = xstrdup(candidates->student.user);
    }
    return true;
}

/* Rows that named different accounts may have come to the same one. */
static void check_unclaimed(const struct roster *roster, struct roster_row *row)
{
    for (const struct roster_row *earlier = roster->rows; earlier < row; earlier++) {
        if (earlier->action == ROSTER_ENROL && strcasecmp(earlier->user, row->user) == 0) {
            AUTO_FREE char *note = xformat("line %zu is for this student too", earlier->line);

            roster_decide(row, ROSTER_ERROR, note);
            return;
        }
    }
}

/* Looks at the rows whose action is ROSTER_ENROL. One that has an enrolled student's email or ID
 * gets that student's user name, and a note; or, if that is in doubt, becomes an error. With
 * `exact_names`, as single sign-on needs, a user name that the file gives is never set aside. */
static bool roster_match(sqlite3 *writer, int64_t course_id, struct roster *roster,
                         bool exact_names, struct error *err)
{
    for (size_t i = 0; i < roster->row_count; i++) {
        struct roster_row *row = &roster->rows[i];

        if (row->action == ROSTER_ENROL && !match_row(writer, course_id, row, exact_names, err))
            return false;
        if (row->action == ROSTER_ENROL)
            check_unclaimed(roster, row);
    }
    return true;
}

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

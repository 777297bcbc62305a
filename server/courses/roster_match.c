#include "server/courses/roster_match.h"

#include "server/courses/people.h"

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

bool roster_match(sqlite3 *writer, int64_t course_id, struct roster *roster, bool exact_names,
                  struct error *err)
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

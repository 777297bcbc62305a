#include "server/courses/roster_match.h"

#include "base/text.h"
#include "server/courses/people.h"
#include "server/courses/roster.h"

#include <strings.h>

#define IN_COURSE " FROM enrolments WHERE course_id = ?1"

static bool agree_in(const cJSON *left, const cJSON *right, const char *key)
{
    const char *one = json_string(left, key, "");

    return one[0] && strcasecmp(one, json_string(right, key, "")) == 0;
}

/* An ID alone is weak, since a column headed "ID" may only number the rows. */
static bool is_same_person(const cJSON *row, const cJSON *student)
{
    if (row_integer(student, "by_email"))
        return !roster_differ_in(row, student, "student_id");
    return agree_in(row, student, "full_name") || (!roster_differ_in(row, student, "full_name") &&
                                                   !roster_differ_in(row, student, "email"));
}

/* False where the email or the ID only stands in for a user name. */
static bool gives_user_name(const cJSON *row)
{
    const char *user = json_string(row, "user", "");

    return !string_equal(user, json_string(row, "email", "")) &&
           !string_equal(user, json_string(row, "student_id", ""));
}

/* Why the row cannot be taken for the first of the students; NULL if it can. */
static const char *find_doubt(const cJSON *row, const cJSON *students, bool exact_names)
{
    const cJSON *student = students->child;

    if (student->next)
        return "and another student matches too: mend the row, or remove one of them";
    if (!is_same_person(row, student))
        return "but other details: mend the row, or give it that user name";
    if (row_integer(student, "name_enrolled") ||
        (gives_user_name(row) && (exact_names || row_integer(student, "name_exists"))))
        return "under another account: give the row that user name, or remove that student first";
    return NULL;
}

static bool match_row(sqlite3 *writer, int64_t course_id, cJSON *row, bool exact_names,
                      struct error *err)
{
    AUTO_JSON cJSON *students = NULL;

    /* Someone who joined by the code has no details, but may have their address for a name. */
    if (!sql_run(
            writer,
            "WITH named AS (SELECT id FROM users WHERE name = ?2)"
            " SELECT " STUDENT_COLUMNS ", id IN named AS is_named,"
            " ?3 != '' AND (name = ?3 OR email = ?3 COLLATE NOCASE) AS by_email,"
            " EXISTS (SELECT 1 FROM named) AS name_exists,"
            " EXISTS (SELECT 1" IN_COURSE " AND user_id IN named) AS name_enrolled"
            " FROM enrolments JOIN users ON id = user_id WHERE course_id = ?1 AND user_id IN"
            " (SELECT user_id" IN_COURSE " AND ?3 != '' AND email = ?3 COLLATE NOCASE"
            "  UNION SELECT user_id" IN_COURSE "  AND ?4 != '' AND student_id = ?4 COLLATE NOCASE"
            "  UNION SELECT id FROM users WHERE name = ?3)"
            " ORDER BY is_named DESC, name LIMIT 2",
            VALUES(INTEGER(course_id), TEXT(json_string(row, "user", "")),
                   TEXT(json_string(row, "email", "")), TEXT(json_string(row, "student_id", ""))),
            &students, err))
        return false;

    const cJSON *student = students->child;
    if (!student || row_integer(student, "is_named"))
        return true;

    const char *name = json_string(student, "user", "");
    const char *doubt = find_doubt(row, students, exact_names);
    AUTO_FREE char *note = xformat("the student %s has this %s, %s", name,
                                   row_integer(student, "by_email") ? "email" : "ID",
                                   doubt ? doubt : "and keeps that user name");

    roster_decide(row, doubt ? "error" : "enrol", note);
    if (!doubt)
        json_set_string(row, "user", name);
    return true;
}

/* Rows that named different accounts may have come to the same one. */
static void claim_account(cJSON *row, cJSON *claimed)
{
    const char *user = json_string(row, "user", "");
    const cJSON *line = cJSON_GetObjectItem(claimed, user);

    if (!line) {
        json_add_number(claimed, user, json_number(row, "line", 0));
        return;
    }

    AUTO_FREE char *note = xformat("line %.0f is for this student too", line->valuedouble);
    roster_decide(row, "error", note);
}

bool roster_match(sqlite3 *writer, int64_t course_id, const cJSON *rows, bool exact_names,
                  struct error *err)
{
    AUTO_JSON cJSON *claimed = cJSON_CreateObject();
    cJSON *row;

    cJSON_ArrayForEach (row, rows) {
        if (roster_has_action(row, "enrol") && !match_row(writer, course_id, row, exact_names, err))
            return false;
        if (roster_has_action(row, "enrol"))
            claim_account(row, claimed);
    }
    return true;
}

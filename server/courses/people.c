#include "server/courses/people.h"

#include "server/courses/input.h"
#include "server/courses/invitations.h"

bool people_list(struct request *request, const struct course *course, cJSON **out,
                 struct error *err)
{
    struct store *store = request->site->store;
    cJSON *rows;

    *out = cJSON_CreateObject();
    if (!store_read(store,
                    "SELECT name AS user FROM course_instructors JOIN users ON id = user_id"
                    " WHERE course_id = ?1 ORDER BY name",
                    VALUES(INTEGER(course->id)), &rows, err))
        return false;
    cJSON_AddItemToObject(*out, "instructors", rows);

    if (!store_read(
            store,
            "SELECT " STUDENT_COLUMNS ", ?2 AND id IN (SELECT user_id" FROM_INVITED
            " AND course_id = ?1) AS invited"
            " FROM enrolments JOIN users ON id = user_id WHERE course_id = ?1" STUDENT_ORDER,
            VALUES(INTEGER(course->id), INTEGER(invitations_allowed(request))), &rows, err))
        return false;
    cJSON_AddItemToObject(*out, "students", rows);

    for (cJSON *row = rows->child; row; row = row->next)
        json_set(row, "invited", cJSON_CreateBool(row_integer(row, "invited") != 0));
    return true;
}

/* Runs SQL in which ?1 is the course and ?2 the input's user. If it returns no row, the error is
 * that the user `refusal`. */
static bool change_person(struct request *request, const struct course *course, const cJSON *input,
                          const char *sql, const char *refusal, struct error *err)
{
    AUTO_JSON cJSON *changed = NULL;
    struct user user;

    return input_user(request, input, &user, err) &&
           store_write(request->site->store, sql, VALUES(INTEGER(course->id), INTEGER(user.id)),
                       &changed, err) &&
           (changed || fail_input(err, "the user %s %s", user.name, refusal));
}

bool people_add_student(struct request *request, const struct course *course, const cJSON *input,
                        struct error *err)
{
    return change_person(
        request, course, input,
        "INSERT INTO enrolments (course_id, user_id) SELECT ?1, ?2 WHERE NOT EXISTS"
        " (SELECT 1 FROM course_instructors WHERE course_id = ?1 AND user_id = ?2)"
        " ON CONFLICT DO UPDATE SET user_id = user_id RETURNING user_id",
        "teaches this course", err);
}

bool people_remove_student(struct request *request, const struct course *course, const cJSON *input,
                           struct error *err)
{
    return change_person(
        request, course, input,
        "DELETE FROM enrolments WHERE course_id = ?1 AND user_id = ?2 RETURNING user_id",
        "is not a student of this course", err);
}

bool people_add_instructor(struct request *request, const struct course *course, const cJSON *input,
                           struct error *err)
{
    return change_person(request, course, input,
                         "REPLACE INTO course_instructors (course_id, user_id) SELECT ?1, id"
                         " FROM users WHERE id = ?2 AND role != 'student' RETURNING user_id",
                         "is a student: an admin can give them the role instructor", err);
}

bool people_remove_instructor(struct request *request, const struct course *course,
                              const cJSON *input, struct error *err)
{
    return change_person(request, course, input,
                         "DELETE FROM course_instructors WHERE course_id = ?1 AND user_id = ?2 AND"
                         " (SELECT count(*) FROM course_instructors WHERE course_id = ?1) > 1"
                         " RETURNING user_id",
                         "is this course's only instructor, or is not one", err);
}

#include "server/courses/people.h"

#include "server/courses/invitations.h"

#include <stdlib.h>

const struct row_field student_fields[] = {
    FIELD(struct student, id),         FIELD(struct student, user),
    FIELD(struct student, full_name),  FIELD(struct student, email),
    FIELD(struct student, student_id), FIELD(struct student, section),
    FIELD(struct student, invited),    {0},
};

cJSON *student_to_json(const struct student *student)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "user", student->user);
    json_add_string(json, "full_name", student->full_name);
    json_add_string(json, "email", student->email);
    json_add_string(json, "student_id", student->student_id);
    json_add_string(json, "section", student->section);
    return json;
}

bool people_read(struct request *request, const struct course *course, struct people *out,
                 struct error *err)
{
    struct store *store = request->site->store;

    return store_query(store,
                       "SELECT name FROM course_instructors JOIN users ON id = user_id"
                       " WHERE course_id = ?1 ORDER BY name",
                       VALUES(INTEGER(course->id)),
                       into_names(&out->instructors, &out->instructor_count), err) &&
           store_query(store,
                       "SELECT " STUDENT_COLUMNS ", ?2 AND id IN (SELECT user_id" FROM_INVITED
                       " AND course_id = ?1) AS invited"
                       " FROM enrolments JOIN users ON id = user_id WHERE course_id = ?1"
                       " ORDER BY name",
                       VALUES(INTEGER(course->id), INTEGER(invitations_allowed(request))),
                       into_rows(student_fields, &out->students, &out->student_count), err);
}

void people_free(struct people *people)
{
    free(people->instructors);
    free(people->students);
}

cJSON *people_to_json(const struct people *people)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *instructors = cJSON_AddArrayToObject(json, "instructors");
    cJSON *students = cJSON_AddArrayToObject(json, "students");

    for (size_t i = 0; i < people->instructor_count; i++)
        json_add_string(json_append_object(instructors), "user", people->instructors[i]);

    for (size_t i = 0; i < people->student_count; i++) {
        cJSON *student = student_to_json(&people->students[i]);

        cJSON_AddBoolToObject(student, "invited", people->students[i].invited);
        cJSON_AddItemToArray(students, student);
    }
    return json;
}

/* Runs SQL in which ?1 is the course and ?2 the input's user. If it returns no row, the error is
 * that the user `refusal`. */
static bool change_person(struct request *request, const struct course *course, const cJSON *input,
                          const char *sql, const char *refusal, struct error *err)
{
    struct user user;
    int64_t changed;

    return input_user(request, input, &user, err) &&
           store_change(request->site->store, sql, VALUES(INTEGER(course->id), INTEGER(user.id)),
                        into_integer(&changed), err) &&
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

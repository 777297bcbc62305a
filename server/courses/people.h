/* A course's students and instructors. */
#pragma once

#include "server/courses/course.h"

/* The details come from a roster, and are "" if none gave them. */
struct student {
    int64_t id;
    const char *user;
    const char *full_name;
    const char *email;
    const char *student_id;
    const char *section;
    bool invited; /* the course may make the link for their first sign-in; only in people_read */
};

/* The columns of `enrolments JOIN users` for student_fields. */
#define STUDENT_COLUMNS "id, name AS user, full_name, email, student_id, section"

extern const struct row_field student_fields[];

/* The user name and the details. */
cJSON *student_to_json(const struct student *student);

/* Both lists are in order of name. Starts as {0}. */
struct people {
    const char **instructors;
    size_t instructor_count;
    struct student *students;
    size_t student_count;
};

bool people_read(struct request *request, const struct course *course, struct people *out,
                 struct error *err);
void people_free(struct people *people);

#define AUTO_PEOPLE __attribute__((cleanup(people_free)))

cJSON *people_to_json(const struct people *people);

/* Each takes {"user"}. A removed student's submissions stay, and count again if they come back. */
course_action people_add_student;
course_action people_remove_student;
course_action people_add_instructor;
course_action people_remove_instructor;

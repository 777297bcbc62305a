/* A course's students and instructors. */
#pragma once

#include "server/courses/course.h"

/* What is told of a student, and in what order, from `enrolments JOIN users`. */
#define STUDENT_COLUMNS "name AS user, full_name, email, student_id, section"
#define STUDENT_ORDER " ORDER BY name"

/* {"instructors": [{"user"}], "students": [{STUDENT_COLUMNS, "invited"}]}. A student is `invited`
 * while this course may make the link for their first sign-in. */
bool people_list(struct request *request, const struct course *course, cJSON **out,
                 struct error *err);

/* Each takes {"user"}. A removed student's submissions stay, and count again if they come back. */
course_action people_add_student;
course_action people_remove_student;
course_action people_add_instructor;
course_action people_remove_instructor;

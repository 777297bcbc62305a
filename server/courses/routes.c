#include "server/http/routes.h"

#include "server/courses/exports.h"
#include "server/courses/handlers.h"
#include "server/courses/invitations.h"
#include "server/courses/roster.h"

#define ASSIGNMENT_BODY (64 * KIB)

/* UTF-16 doubles a file, and a form may have text as well. */
#define ROSTER_BODY (4 * ROSTER_LIMIT)

/* A role here is only the least that could do: each handler also asks who is in the course. */
const struct route course_routes[] = {
    {"GET", "/api/courses", ROLE_STUDENT, 0, api_courses},
    {"POST", "/api/courses", ROLE_INSTRUCTOR, SMALL_BODY, api_create_course},
    {"POST", "/api/join", ROLE_STUDENT, SMALL_BODY, api_join},
    {"GET", "/api/courses/*", ROLE_STUDENT, 0, api_course},
    {"PATCH", "/api/courses/*", ROLE_INSTRUCTOR, SMALL_BODY, api_change_course},
    {"DELETE", "/api/courses/*", ROLE_INSTRUCTOR, SMALL_BODY, api_delete_course},
    {"GET", "/api/courses/*/people", ROLE_INSTRUCTOR, 0, api_people},
    {"POST", "/api/courses/*/students", ROLE_INSTRUCTOR, SMALL_BODY, api_add_student},
    {"DELETE", "/api/courses/*/students", ROLE_INSTRUCTOR, SMALL_BODY, api_remove_student},
    {"POST", "/api/courses/*/instructors", ROLE_INSTRUCTOR, SMALL_BODY, api_add_instructor},
    {"DELETE", "/api/courses/*/instructors", ROLE_INSTRUCTOR, SMALL_BODY, api_remove_instructor},
    {"POST", "/api/courses/*/roster", ROLE_INSTRUCTOR, ROSTER_BODY, api_roster},
    {"POST", "/api/courses/*/links", ROLE_INSTRUCTOR, SMALL_BODY, api_links},
    {"GET", "/api/courses/*/gradebook", ROLE_STUDENT, 0, api_gradebook},
    {"GET", "/api/courses/*/gradebook.csv", ROLE_INSTRUCTOR, 0, export_gradebook},
    {"GET", "/api/courses/*/assignments", ROLE_STUDENT, 0, api_assignments},
    {"POST", "/api/courses/*/assignments", ROLE_INSTRUCTOR, ASSIGNMENT_BODY, api_create_assignment},
    {"GET", "/api/assignments/*", ROLE_STUDENT, 0, api_assignment},
    {"PATCH", "/api/assignments/*", ROLE_INSTRUCTOR, ASSIGNMENT_BODY, api_change_assignment},
    {"DELETE", "/api/assignments/*", ROLE_INSTRUCTOR, SMALL_BODY, api_delete_assignment},
    {"POST", "/api/assignments/*/extensions", ROLE_INSTRUCTOR, SMALL_BODY, api_extend},
    {"GET", "/api/assignments/*/grades", ROLE_STUDENT, 0, api_grades},
    {"GET", "/api/assignments/*/grades.csv", ROLE_INSTRUCTOR, 0, export_grades},
    {"GET", "/api/assignments/*/sources.zip", ROLE_INSTRUCTOR, 0, export_sources},
    {"GET", "/api/assignments/*/leaderboard", ROLE_STUDENT, 0, api_assignment_board},

    {"GET", "/courses", ROLE_STUDENT, 0, courses_page},
    {"POST", "/courses", ROLE_INSTRUCTOR, SMALL_BODY, courses_create, courses_page},
    {"GET", "/join/*", ROLE_STUDENT, 0, courses_page},
    {"POST", "/join", ROLE_STUDENT, SMALL_BODY, courses_join, courses_page},
    {"GET", WELCOME_PATH "*", ROLE_ANYONE, 0, welcome_page},
    {"POST", WELCOME_PATH "*", ROLE_ANYONE, SMALL_BODY, welcome_set_password, welcome_page},

    {"GET", "/courses/*", ROLE_STUDENT, 0, course_page},
    {"GET", "/courses/*/gradebook", ROLE_INSTRUCTOR, 0, gradebook_page},
    {"GET", "/courses/*/people", ROLE_INSTRUCTOR, 0, people_page},
    {"POST", "/courses/*/people", ROLE_INSTRUCTOR, SMALL_BODY, people_act, people_page},
    {"GET", "/courses/*/roster", ROLE_INSTRUCTOR, 0, roster_page},
    {"POST", "/courses/*/roster", ROLE_INSTRUCTOR, ROSTER_BODY, roster_submit, roster_page},
    {"GET", "/courses/*/new-assignment", ROLE_INSTRUCTOR, 0, new_assignment_page},
    {"POST", "/courses/*/new-assignment", ROLE_INSTRUCTOR, ASSIGNMENT_BODY, new_assignment_submit,
     new_assignment_page},

    {"GET", "/assignments/*", ROLE_STUDENT, 0, assignment_page},
    {"GET", "/assignments/*/leaderboard", ROLE_STUDENT, 0, assignment_board_page},
    {"GET", "/assignments/*/grades", ROLE_INSTRUCTOR, 0, grades_page},
    {"POST", "/assignments/*/grades", ROLE_INSTRUCTOR, SMALL_BODY, grades_extend, grades_page},
    {"GET", "/assignments/*/edit", ROLE_INSTRUCTOR, 0, edit_assignment_page},
    {"POST", "/assignments/*/edit", ROLE_INSTRUCTOR, ASSIGNMENT_BODY, edit_assignment_submit,
     edit_assignment_page},
    {"POST", "/assignments/*/delete", ROLE_INSTRUCTOR, SMALL_BODY, edit_assignment_delete},
    {0},
};

/* The handlers of routes.c. */
#pragma once

#include "server/http/routes.h"

/* api.c */
route_handler api_courses, api_create_course, api_course, api_change_course, api_delete_course;
route_handler api_join, api_people, api_add_student, api_remove_student;
route_handler api_add_instructor, api_remove_instructor, api_roster, api_links, api_gradebook;
route_handler api_assignments, api_create_assignment, api_assignment, api_change_assignment;
route_handler api_delete_assignment, api_extend, api_grades, api_assignment_board;

/* course_pages.c */
route_handler courses_page, courses_create, courses_join, course_page, gradebook_page;

/* people_pages.c */
route_handler people_page, people_act, roster_page, roster_submit;

/* assignment_form.c */
route_handler new_assignment_page, new_assignment_submit;
route_handler edit_assignment_page, edit_assignment_submit, edit_assignment_delete;

/* assignment_pages.c */
route_handler assignment_page, assignment_board_page, grades_page, grades_extend;

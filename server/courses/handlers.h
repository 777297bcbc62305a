/* The handlers of the route table. A page's `_with_error` shows its form again as it was sent. */
#pragma once

#include "server/http/request.h"

typedef bool course_handler(struct request *request, struct error *err);
typedef bool course_form(struct request *request, const char *message, struct error *err);

/* api.c */
course_handler api_courses, api_create_course, api_course, api_change_course, api_delete_course;
course_handler api_join, api_people, api_add_student, api_remove_student;
course_handler api_add_instructor, api_remove_instructor, api_roster, api_links, api_gradebook;
course_handler api_assignments, api_create_assignment, api_assignment, api_change_assignment;
course_handler api_delete_assignment, api_extend, api_grades, api_assignment_board;

/* course_pages.c */
course_handler courses_page, courses_create, courses_join, course_page, gradebook_page;
course_form courses_page_with_error;

/* people_pages.c */
course_handler people_page, people_act, roster_page, roster_submit;
course_form people_page_with_error, roster_page_with_error;

/* assignment_form.c */
course_handler new_assignment_page, new_assignment_submit;
course_handler edit_assignment_page, edit_assignment_submit, edit_assignment_delete;
course_form new_assignment_with_error, edit_assignment_with_error;

/* assignment_pages.c */
course_handler assignment_page, assignment_board_page, grades_page, grades_extend;
course_form grades_page_with_error;

/* Links that set the first password of an account that a roster created. They are not reset links:
 * both when one is made and when it is used, the account must never have been anybody's. */
#pragma once

#include "server/courses/course.h"

#define WELCOME_PATH "/welcome/"

/* The invitations that hold. A trigger removes one when its account gets any credential. */
#define FROM_INVITED                                                                          \
    " FROM invitations JOIN enrolments USING (course_id, user_id) JOIN users ON id = user_id" \
    " WHERE role = 'student' AND password_hash IS NULL"                                       \
    " AND NOT EXISTS (SELECT 1 FROM submissions AS s WHERE s.user_id = users.id)"

/* Not under single sign-on, where an account is its owner's before they first come. */
bool invitations_allowed(const struct request *request);

/* Gives the course the account's invitation, if it has one whose own course has been deleted or
 * has removed the student. Any earlier link stays dead. Call it once the account is enrolled. */
bool invitation_adopt(sqlite3 *writer, int64_t course_id, const char *name, struct error *err);

/* Responds with a CSV file of new links, for the invited students who have no live one; with
 * {"replace": true}, for all of them. */
course_action invitations_download;

/* The handlers for a link's page. Opening it spends nothing. */
bool welcome_page(struct request *request, struct error *err);
bool welcome_set_password(struct request *request, struct error *err);

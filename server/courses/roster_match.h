/* Recognising a course's students in a roster that calls them by other user names. */
#pragma once

#include "server/courses/roster.h"
#include "server/store/sql.h"

/* Looks at the rows whose action is ROSTER_ENROL. One that has an enrolled student's email or ID
 * gets that student's user name, and a note; or, if that is in doubt, becomes an error. With
 * `exact_names`, as single sign-on needs, a user name that the file gives is never set aside. */
bool roster_match(sqlite3 *writer, int64_t course_id, struct roster *roster, bool exact_names,
                  struct error *err);

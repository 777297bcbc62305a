/* Recognising a course's students in a roster that calls them by other user names. */
#pragma once

#include "server/store/sql.h"

/* Looks at those of roster_read's rows whose action is "enrol". One that has an enrolled student's
 * email or ID gets that student's "user", and a note; or, if that is in doubt, becomes an "error".
 * With `exact_names`, as single sign-on needs, a user name that the file gives is never set aside.
 */
bool roster_match(sqlite3 *writer, int64_t course_id, const cJSON *rows, bool exact_names,
                  struct error *err);

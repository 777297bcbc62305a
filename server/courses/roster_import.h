/* Enrolling the students of a roster. */
#pragma once

#include "server/courses/course.h"
#include "server/courses/roster.h"

/* Reads the roster, and works out what importing each row does. It changes nothing unless asked to
 * apply it, and then an error in any row is an ERROR_INPUT that changes nothing either. Nobody is
 * ever removed. */
bool roster_import(struct request *request, const struct course *course, const char *text,
                   bool apply, struct roster *out, struct error *err);

/* Enrolling the students of a roster. */
#pragma once

#include "server/courses/course.h"

/* Gives roster_read's object, in which each action is now "create" (an account, and enrol it),
 * "enrol", "update" (the details), "keep", "skip" or "error"; with the "counts" of each, and
 * "applied". It changes nothing unless asked to apply it, and then an error in any row is an
 * ERROR_INPUT that changes nothing either. Nobody is ever removed. */
bool roster_import(struct request *request, const struct course *course, const char *text,
                   bool apply, cJSON **out, struct error *err);

/* Checking and storing what instructors say of an assignment. */
#pragma once

#include "server/courses/assignment.h"

/* A deadline that is typed without seconds lasts to the end of its minute. */
#define DEADLINE_SECOND 59

/* `input` has an assignment's members. Numbers may be strings, and tiers "2x: 3, 1.2x: 5". */
bool assignment_create(struct request *request, const struct course *course, const cJSON *input,
                       int64_t *id, struct error *err);

/* Members that the input lacks stay as they are. */
bool assignment_change(struct request *request, const struct assignment *assignment,
                       const cJSON *input, struct error *err);

/* Its submissions stay. */
bool assignment_delete(struct request *request, const struct assignment *assignment,
                       struct error *err);

/* Takes {"user", "due_at"}. A null or empty time ends the extension. */
bool assignment_extend(struct request *request, const struct assignment *assignment,
                       const cJSON *input, struct error *err);

/* Join codes, which look like 7KQ2-M9XD. */
#pragma once

#include "server/http/request.h"

struct label join_code_draw(void);

/* Enrols the user in the course with this code, however it is spaced or capitalised. Wrong codes
 * are throttled. */
bool join_by_code(struct request *request, const char *typed, int64_t *course_id,
                  struct error *err);

/* Marks and grades as web/openapi.json describes them. */
#pragma once

#include "server/courses/grades.h"

cJSON *mark_to_json(const struct mark *mark);
cJSON *grades_to_json(const struct grades *grades);
cJSON *gradebook_to_json(const struct gradebook *book);

/* Prints parts of a result beside the lines of the source that they belong to. */
#pragma once

#include "base/json.h"

void annotate_profile(const cJSON *result, const char *source);
void annotate_ptx(const cJSON *result, const char *source);
void annotate_sass(const cJSON *result, const char *source);

/* Prints parts of a result beside the lines of the source that they belong to. A part may be NULL.
 */
#pragma once

#include "runner/core/result.h"

void annotate_profile(const struct result_profile *profile, const char *source);
void annotate_ptx(const struct code *ptx, const char *source);
void annotate_sass(const struct result_sass *sass, const char *source);

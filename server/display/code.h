/* A result's profile and PTX beside the lines of its source, for the pages and the terminal. */
#pragma once

#include "base/json.h"

/* Without its indentation, and cut to about `limit` bytes. It is the caller's to free. */
char *display_source_line(const char *source, double line, size_t limit);

/* [{"line", "source", "instructions", "sectors_requested", "sectors_needed", "bank_conflicts"}] as
 * text, with counts of zero left out. "heat" is its percentage of the busiest line's instructions.
 * A line of source is cut to about `width` bytes. */
cJSON *display_profile(const cJSON *result, const char *source, size_t width);

/* [{"name", "lines": [{"line", "source", "statements": [...]}]}], from a result's listing whose
 * statements are under `key`. */
cJSON *display_listing(const cJSON *listing, const char *key, const char *source, size_t width);

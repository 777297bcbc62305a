/* A diff as the rows of a table. */
#pragma once

#include "base/json.h"
#include "server/standings/diff.h"

#define DIFF_ROW_LIMIT 3000

/* {"rows", "removed", "added", "changed", "coarse", "folded", "cut"}. A row is {"skipped": N} for
 * unchanged lines far from any change, unless `whole`; or else
 *     {"is_removed", "is_added", "old", "new", "start", "middle", "end"},
 * whose "middle" is the part in which it differs from its counterpart. "cut" is DIFF_ROW_LIMIT if
 * that left rows out. */
cJSON *diff_rows(const struct diff *diff, bool whole);

/* A board for each problem and device, with each user's best. The lower score is ahead, and of two
 * equal scores the earlier submission. docs/api.md has the JSON. */
#pragma once

#include "server/store/store.h"

struct board_slice {
    const char *problem;
    const char *device;
    int64_t offset;
    int64_t limit;
};

/* {"problem", "device", "devices", "total", "entries"}. "devices" names this problem's boards. */
bool leaderboard_read(struct store *store, const struct board_slice *slice, cJSON **out,
                      struct error *err);

/* Adds "rank" and "standing" to a submission; both are null unless it has a score. */
bool leaderboard_add_standing(struct store *store, cJSON *submission, struct error *err);

/* Enters a scored submission, within the transaction that stores its result. */
bool leaderboard_enter(sqlite3 *writer, int64_t submission_id, const char *unit, struct error *err);

/* A board for each device, model and version of a problem, with each user's best. The lower score
 * is ahead, and of two equal scores the earlier submission. docs/api.md has the JSON. */
#pragma once

#include "server/store/store.h"

struct board_slice {
    const char *problem;
    const char *device;
    const char *model;
    const char *version;
    int64_t offset;
    int64_t limit;
};

/* {"problem", "device", "model", "version", "devices", "boards", "total", "entries"}. "devices"
 * names those with a board for this problem, and "boards" describes those on this device. */
bool leaderboard_read(struct store *store, const struct board_slice *slice, cJSON **out,
                      struct error *err);

/* The model of the newest board for the slice's problem, device and version, the caller's to free;
 * NULL if there is none. */
bool leaderboard_find_model(struct store *store, const struct board_slice *slice, char **out,
                            struct error *err);

/* The next three read the whole of the slice's board, whatever its offset and limit. */

/* The user's entry; NULL if there is none. */
bool leaderboard_find(struct store *store, const struct board_slice *slice, int64_t user_id,
                      cJSON **out, struct error *err);

/* All zero for an empty board. */
struct board_spread {
    double fastest;
    double median;     /* of two in the middle, the faster */
    double tail;       /* the slowest, once the slowest 2% are set aside */
    int64_t under_par; /* how many scores are lower than par */
};

bool leaderboard_read_spread(struct store *store, const struct board_slice *slice, double par,
                             struct board_spread *out, struct error *err);

/* For each {"from", "to"} of `ranges`, the {"count"} of scores with from <= score < to. */
bool leaderboard_count_ranges(struct store *store, const struct board_slice *slice,
                              const cJSON *ranges, cJSON **out, struct error *err);

/* Adds "rank" and "standing" to a submission; both are null unless it has a score. */
bool leaderboard_add_standing(struct store *store, cJSON *submission, struct error *err);

/* Enters a scored submission, within the transaction that stores its result. */
bool leaderboard_enter(sqlite3 *writer, int64_t submission_id, const char *unit, struct error *err);

/* Finds a user's bests on that version's boards afresh, after results have been replaced. The
 * boards must exist. Those of other versions and of outdated models stay as they were. */
bool leaderboard_reenter(sqlite3 *writer, int64_t user_id, const char *problem, const char *version,
                         struct error *err);

/* Results from before there were versions name none. This moves them to the boards of `versions`,
 * from library_versions. */
bool leaderboard_adopt(struct store *store, const char *versions, struct error *err);

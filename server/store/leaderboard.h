/* A board for each device, model and version of a problem, with each user's best. The lower score
 * is ahead, and of two equal scores the earlier submission. What is read holds only what its viewer
 * may see (privacy.h). */
#pragma once

#include "runner/core/result.h"
#include "server/store/privacy.h"
#include "server/store/scores.h"

struct board_key {
    const char *problem;
    const char *device;
    const char *model; /* "" for a GPU */
    const char *version;
};

struct board {
    struct board_key key;
    const char *started_at;
    int64_t total; /* of its entries; 0 if it is hidden */
    int64_t id;
    int64_t stamp;
};

/* For a query that gives any of a board's members. */
extern const struct row_field board_fields[];

/* One user's best. An anonymous entry has only its rank and its score. */
struct board_entry {
    int64_t rank;
    struct score score;
    bool own; /* the viewer's */
    const char *user;
    int64_t submission;
    const char *created_at;
};

/* Sets its rank, from its board's scores. */
void board_entry_rank(struct board_entry *entry, const struct scores *scores);

/* What is read borrows from the JSON. */
cJSON *board_entry_to_json(const struct board_entry *entry);
struct board_entry board_entry_from_json(const cJSON *json);

/* A page of one board. A hidden board has no scores and no entries. Starts as {0}. */
struct leaderboard {
    enum board_privacy privacy;
    struct board *boards; /* all the problem's, by device and then the newest first */
    size_t board_count;
    const struct board *shown; /* one of them; NULL if there is no such board */
    const struct scores *scores;
    struct board_entry *entries;
    size_t entry_count;
    struct board_entry *own; /* whatever page it is on; NULL if the viewer has none */
};

/* Only the boards on the key's device get their totals. */
bool leaderboard_read(struct store *store, const struct board_key *key, const struct user *viewer,
                      int64_t offset, int64_t limit, struct leaderboard *out, struct error *err);
void leaderboard_free(struct leaderboard *leaderboard);

#define AUTO_LEADERBOARD __attribute__((cleanup(leaderboard_free)))

/* The model of the newest board for the key's problem, device and version, the caller's to free;
 * NULL if there is none. */
bool leaderboard_find_model(struct store *store, const struct board_key *key, char **out,
                            struct error *err);

/* Where a submission stands on its board. If that is hidden, both ranks and the total are 0. */
struct standing {
    int64_t rank; /* against the other users' bests, not against its owner's */
    int64_t total;
    const char *model;
    bool outdated;           /* its model */
    struct board_entry best; /* its owner's */
};

/* The next two give one block, the caller's to free, or NULL if there is no score. */

/* The viewer must be one who may see the submission. */
bool standing_of_submission(struct store *store, int64_t id, const struct user *viewer,
                            struct standing **out, struct error *err);

/* That of the viewer's own best on the board. */
bool standing_of_viewer(struct store *store, const struct board_key *key, const struct user *viewer,
                        struct standing **out, struct error *err);

/* Adds a submission's "rank" and "standing". Both are null for NULL, and on a hidden board. */
void standing_add_json(cJSON *submission, const struct standing *standing);

/* Reads them back. It borrows from the JSON, and is the caller's to free; NULL if they are null. */
struct standing *standing_from_json(const cJSON *submission);

/* Enters a scored submission, within the transaction that stores its result. */
bool leaderboard_enter(sqlite3 *writer, int64_t submission_id, const char *unit, struct error *err);

/* Finds a user's bests on that version's boards afresh, after results have been replaced. The
 * boards must exist. Those of other versions and of outdated models stay as they were. */
bool leaderboard_reenter(sqlite3 *writer, int64_t user_id, const char *problem, const char *version,
                         struct error *err);

/* Results from before there were versions name none. This moves them to the boards of `versions`,
 * from library_versions. */
bool leaderboard_adopt(struct store *store, const char *versions, struct error *err);

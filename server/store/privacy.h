/* What a user may see of others' scores. An assignment's setting holds for its problems anywhere on
 * the site, once it has opened, whoever asks and however long ago it was due. */
#pragma once

#include "runner/problem/library.h"
#include "server/store/accounts.h"

/* In order of strictness. */
enum board_privacy {
    BOARD_NAMED,
    BOARD_ANONYMOUS, /* scores and ranks, but no name other than the viewer's */
    BOARD_HIDDEN,    /* nothing of other users */
};

/* As the API and the column leaderboard spell them, and then NULL. */
extern const char *const board_privacy_names[];

/* The strictest setting among the problem's assignments. For the staff it is BOARD_NAMED. */
bool privacy_of_problem(struct store *store, const struct user *viewer, const char *problem,
                        enum board_privacy *out, struct error *err);

/* Drops from a view of the library each problem whose board is not named for the viewer. */
bool privacy_drop_problems(struct store *store, const struct user *viewer, struct library *view,
                           struct error *err);

/* What assignments keep from the rest of the site: unopened problems, and names on boards. */
#pragma once

#include "server/http/request.h"

/* Leaves in the request's library only the problems that its user may see. A draft, or one in an
 * unopened assignment, is for staff alone, and for the students of a course in which it is open. */
bool courses_narrow_library(struct request *request, struct error *err);

/* Whether no one is kept from the problem. False if that cannot be found out. */
bool courses_show_everyone(struct store *store, const struct problem *problem);

/* To be called once an assignment has been created, changed or deleted. */
void courses_forget_openings(void);

/* In order of strictness. */
enum board_privacy {
    BOARD_NAMED,
    BOARD_ANONYMOUS, /* scores and ranks, but no name other than the viewer's */
    BOARD_HIDDEN,    /* nothing of other users */
};

/* What the request's user may see of others' scores on this problem, anywhere on the site: the
 * strictest setting among the assignments that have opened with it, whoever asks and however long
 * ago they were due. For staff it is BOARD_NAMED. */
bool courses_board_privacy(const struct request *request, const char *problem,
                           enum board_privacy *out, struct error *err);

/* As the API and an assignment's `leaderboard` spell it. */
const char *board_privacy_name(enum board_privacy privacy);

/* Also drops from the request's library each problem whose board is not named for its user, and
 * counts them. For the ranking and profiles, where points beside a name would give its score away.
 */
bool courses_drop_private_boards(struct request *request, int *count, struct error *err);

/* Sets a submission's "rank" and "standing" to null if its board is hidden from the user. */
bool courses_conceal_standing(const struct request *request, cJSON *submission, struct error *err);

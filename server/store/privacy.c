#include "server/store/privacy.h"

#include "base/memory.h"

const char *const board_privacy_names[] = {"named", "anonymous", "hidden", NULL};

bool privacy_of_problem(struct store *store, const struct user *viewer, const char *problem,
                        enum board_privacy *out, struct error *err)
{
    int64_t privacy = BOARD_NAMED;

    if (viewer->role < ROLE_INSTRUCTOR &&
        !store_query(store,
                     "SELECT max(CASE leaderboard WHEN 'hidden' THEN ?2 WHEN 'anonymous' THEN ?3"
                     " END) FROM assignment_problems JOIN assignments ON id = assignment_id"
                     " WHERE problem = ?1 AND opens_at <= " SQL_NOW,
                     VALUES(TEXT(problem), INTEGER(BOARD_HIDDEN), INTEGER(BOARD_ANONYMOUS)),
                     into_integer(&privacy), err))
        return false;

    *out = (enum board_privacy)privacy;
    return true;
}

bool privacy_drop_problems(struct store *store, const struct user *viewer, struct library *view,
                           struct error *err)
{
    AUTO_FREE const char **problems = NULL;
    size_t count = 0;

    if (viewer->role < ROLE_INSTRUCTOR &&
        !store_query(store,
                     "SELECT DISTINCT problem AS name"
                     " FROM assignments CROSS JOIN assignment_problems ON assignment_id = id"
                     " WHERE leaderboard != 'named' AND opens_at <= " SQL_NOW,
                     NULL, into_names(&problems, &count), err))
        return false;

    for (size_t i = 0; i < count; i++)
        library_drop(view, problems[i]);
    return true;
}

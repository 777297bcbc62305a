#include "server/http/routes.h"

#include "server/standings/handlers.h"

const struct route standing_routes[] = {
    {"GET", "/api/problems/*/leaderboard", ROLE_ANYONE, 0, api_leaderboard},
    {"GET", "/api/ranking", ROLE_ANYONE, 0, api_ranking},
    {"GET", "/api/users/*", ROLE_ANYONE, 0, api_profile},
    {"GET", "/api/submissions", ROLE_STUDENT, 0, api_history},

    {"GET", "/problems/*/leaderboard", ROLE_ANYONE, 0, page_leaderboard},
    {"GET", "/ranking", ROLE_ANYONE, 0, page_ranking},
    {"GET", "/users/*", ROLE_ANYONE, 0, page_profile},
    {"GET", "/history", ROLE_STUDENT, 0, page_history},
    {"GET", "/problems/*/history", ROLE_STUDENT, 0, page_problem_history},
    {"GET", "/diff", ROLE_STUDENT, 0, page_diff},
    {0},
};

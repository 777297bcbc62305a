/* The API's routes for boards, the ranking, profiles and one's own history. */
#include "server/solving/resources.h"
#include "server/standings/attempt_history.h"
#include "server/standings/handlers.h"
#include "server/standings/problem_board.h"
#include "server/standings/ranking.h"

#define ENTRY_LIMIT 1000
#define USUAL_ENTRIES 100
#define USUAL_ATTEMPTS 50

bool api_leaderboard(struct request *request, struct error *err)
{
    AUTO_PROBLEM_BOARD struct problem_board board = {0};
    int64_t limit = ENTRY_LIMIT;

    return request_query_integer(request, "limit", 1, ENTRY_LIMIT, &limit, err) &&
           problem_board_read(request, limit, &board, err) &&
           respond_json(request, problem_board_to_json(&board));
}

bool api_ranking(struct request *request, struct error *err)
{
    AUTO_RANKING struct ranking ranking = {0};
    int64_t limit = USUAL_ENTRIES;

    return request_query_integer(request, "limit", 1, ENTRY_LIMIT, &limit, err) &&
           ranking_read(request, limit, &ranking, err) &&
           respond_json(request, ranking_to_json(&ranking));
}

bool api_profile(struct request *request, struct error *err)
{
    AUTO_PROFILE struct user_profile profile = {0};

    return profile_read(request, &profile, err) && respond_json(request, profile_to_json(&profile));
}

bool api_history(struct request *request, struct error *err)
{
    AUTO_HISTORY struct attempt_history history = {0};
    const char *id = selection_asked(request, "problem");
    const struct problem *problem;
    int64_t limit = USUAL_ATTEMPTS;

    return request_query_integer(request, "limit", 1, ENTRY_LIMIT, &limit, err) &&
           (!id || resource_problem(request, id, &problem, err)) &&
           history_read(request, id, limit, &history, err) &&
           respond_json(request, history_to_json(&history));
}

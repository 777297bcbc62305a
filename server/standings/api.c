/* The API's routes for boards, the ranking, profiles and one's own history. */
#include "server/standings/handlers.h"
#include "server/standings/resources.h"

#define ENTRY_LIMIT 1000
#define USUAL_ENTRIES 100
#define USUAL_ATTEMPTS 50

bool api_leaderboard(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *board = NULL;
    int64_t limit = ENTRY_LIMIT;

    return request_query_integer(request, "limit", 1, ENTRY_LIMIT, &limit, err) &&
           resource_leaderboard(request, limit, &board, err) && respond_json(request, board);
}

bool api_ranking(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *ranking = NULL;
    int64_t limit = USUAL_ENTRIES;

    return request_query_integer(request, "limit", 1, ENTRY_LIMIT, &limit, err) &&
           resource_ranking(request, limit, &ranking, err) && respond_json(request, ranking);
}

bool api_profile(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *profile = NULL;

    return resource_profile(request, &profile, err) && respond_json(request, profile);
}

bool api_history(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *history = NULL;
    int64_t limit = USUAL_ATTEMPTS;

    return request_query_integer(request, "limit", 1, ENTRY_LIMIT, &limit, err) &&
           resource_history(request, request_query(request, "problem"), limit, &history, err) &&
           respond_json(request, history);
}

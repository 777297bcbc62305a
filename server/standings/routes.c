#include "server/http/routes.h"

#include "server/http/resources.h"
#include "server/standings/standings.h"
#include "server/store/leaderboard.h"
#include "server/store/pars.h"

#define ENTRY_LIMIT 1000

bool resource_leaderboard(struct request *request, int64_t limit, cJSON **out, struct error *err)
{
    struct board_slice slice = {.device = request_query(request, "device"), .limit = limit};
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err) ||
        !request_query_integer(request, "offset", 0, INT32_MAX, &slice.offset, err))
        return false;

    slice.problem = problem_id(problem);
    const struct device *own = queue_device(request->site->queue);
    if (!slice.device || !slice.device[0] ||
        string_equal(slice.device, device_kind_name(own->kind)))
        slice.device = own->name;
    else if (string_equal(slice.device, device_kind_name(DEVICE_CPU)))
        slice.device = EMULATOR_DEVICE_NAME;

    cJSON *par;
    if (!par_read(request->site->store, problem, slice.device, &par, err))
        return false;
    if (!leaderboard_read(request->site->store, &slice, out, err)) {
        cJSON_Delete(par);
        return false;
    }

    cJSON_AddItemToObject(*out, "par", par ? par : cJSON_CreateNull());
    return true;
}

static bool api_leaderboard(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *board = NULL;
    int64_t limit = ENTRY_LIMIT;

    return request_query_integer(request, "limit", 1, ENTRY_LIMIT, &limit, err) &&
           resource_leaderboard(request, limit, &board, err) && respond_json(request, board);
}

const struct route standing_routes[] = {
    {"GET", "/api/problems/*/leaderboard", ROLE_ANYONE, 0, api_leaderboard},
    {"GET", "/problems/*/leaderboard", ROLE_ANYONE, 0, page_leaderboard},
    {0},
};

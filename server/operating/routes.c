#include "server/http/routes.h"

#include "server/operating/handlers.h"
#include "server/operating/status.h"

static bool api_status(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *status = cJSON_CreateObject();

    return status_add_figures(request->site, status, err) &&
           status_add_lists(request->site, status, err) && respond_json(request, status);
}

const struct route operator_routes[] = {
    {"GET", METRICS_PATH, ROLE_ADMIN, 0, scrape_metrics},
    {"GET", "/api/status", ROLE_ADMIN, 0, api_status},
    {"GET", "/admin", ROLE_ADMIN, 0, status_page},
    {0},
};

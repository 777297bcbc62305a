#include "server/http/routes.h"

#include "server/operating/handlers.h"
#include "server/operating/status.h"

static bool api_status(struct request *request, struct error *err)
{
    AUTO_STATUS struct status status = {0};

    if (!status_read(request->site, &status, err) ||
        !status_read_lists(request->site, &status, err))
        return false;

    return respond_json(request, status_to_json(&status));
}

const struct route operator_routes[] = {
    {"GET", METRICS_PATH, ROLE_ADMIN, 0, scrape_metrics},
    {"GET", "/api/status", ROLE_ADMIN, 0, api_status},
    {"GET", "/admin", ROLE_ADMIN, 0, status_page},
    {0},
};

/* The overall ranking on one device. */
#include "server/http/page.h"
#include "server/standings/axis.h"
#include "server/standings/handlers.h"
#include "server/standings/ranking.h"
#include "server/standings/resources.h"
#include "server/standings/views.h"

bool page_ranking(struct request *request, struct error *err)
{
    AUTO_JSON_POOL struct json_pool *pool = json_pool_open();
    AUTO_JSON cJSON *ranking = NULL;
    int64_t offset;
    cJSON *row;

    if (!resource_offset(request, &offset, err) ||
        !resource_ranking(request, PAGE_ROWS, &ranking, err))
        return false;

    AUTO_JSON cJSON *view = page_view(request, "Ranking", NULL);
    double most = (SOLVED_POINTS + SPEED_POINTS) * json_number(ranking, "problems", 0);

    cJSON_AddItemReferenceToObject(view, "ranking", ranking);
    json_add_number(view, "solved_points", SOLVED_POINTS);
    json_add_number(view, "speed_points", SPEED_POINTS);
    view_add_devices(view, request, json_member(ranking, "devices"));
    view_add_models(view, request, ranking);
    view_add_rows(view, ranking, offset, NULL, 0);
    view_add_place(view, json_member(ranking, "own"), json_number(ranking, "total", 0));

    cJSON_ArrayForEach (row, json_member(view, "rows")) {
        view_add_points(row);
        axis_add_percent(row, "share", 100 * json_number(row, "points", 0) / most);
    }
    return page_respond(request, "standings/ranking", view, err);
}

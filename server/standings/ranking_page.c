/* The overall ranking on one device. */
#include "server/http/page.h"
#include "server/standings/axis.h"
#include "server/standings/handlers.h"
#include "server/standings/standings_views.h"

static cJSON *make_row(const struct ranking *ranking, const struct ranking_entry *entry)
{
    double most = (SOLVED_POINTS + SPEED_POINTS) * (double)library_count(ranking->library);
    cJSON *row = ranking_entry_to_json(entry);

    cJSON_AddBoolToObject(row, "own", entry->rank == ranking->own.rank);
    view_add_points(row, entry->tenths);
    axis_add_percent(row, "share", 100 * (entry->tenths / 10.0) / most);
    return row;
}

static void add_rows(cJSON *view, const struct ranking *ranking)
{
    struct rank_table table = view_add_table(view, ranking->offset, (int64_t)ranking->total);
    const struct ranking_entry *own = &ranking->own;

    if (own->rank && own->rank <= ranking->offset)
        rank_table_add_elsewhere(&table, make_row(ranking, own), own->rank);
    for (size_t i = 0; i < ranking->entry_count; i++)
        rank_table_add(&table, make_row(ranking, &ranking->entries[i]),
                       (double)ranking->entries[i].rank);
    if (own->rank > ranking->offset + PAGE_ROWS)
        rank_table_add_elsewhere(&table, make_row(ranking, own), own->rank);
}

bool page_ranking(struct request *request, struct error *err)
{
    AUTO_RANKING struct ranking ranking = {0};

    if (!ranking_read(request, PAGE_ROWS, &ranking, err))
        return false;

    AUTO_JSON cJSON *view = page_view(request, "Ranking");
    json_add_number(view, "solved_points", SOLVED_POINTS);
    json_add_number(view, "speed_points", SPEED_POINTS);
    view_add_ranking(view, request, &ranking);
    add_rows(view, &ranking);
    return page_respond(request, "standings/ranking", view, err);
}

#include "server/standings/standings_views.h"

#include "base/memory.h"
#include "server/display/display.h"
#include "server/store/models.h"

#include <math.h>
#include <string.h>

#define MEDAL_COUNT 3

void view_add_figure(cJSON *view, const char *key, double score, bool emulated)
{
    if (emulated)
        view_add_count(view, key, score);
    else
        display_add(view, key, display_figure(score, false));
}

void view_add_count(cJSON *view, const char *key, double count)
{
    json_add_string(view, key, count_label((uint64_t)llround(fmax(count, 0))).text);
}

void view_add_points(cJSON *view, int tenths)
{
    display_add(view, "points_text", xformat("%s.%d", count_label(tenths / 10).text, tenths % 10));
}

void view_add_dates(cJSON *view, const char *time)
{
    display_add(view, "date", xstrndup(time, strcspn(time, "T")));
    display_add(view, "when", display_time(time));
}

void view_add_problem(cJSON *view, const struct library *library, const char *id)
{
    const struct problem *problem = library_get(library, id);

    json_add_string(view, "problem_title", problem ? problem_title(problem) : id);
    cJSON_AddBoolToObject(view, "offered", problem != NULL);
}

void view_add_page_of(cJSON *view, int64_t rank)
{
    json_add_number(view, "offset", (double)(rank - 1 - (rank - 1) % PAGE_ROWS));
}

static void add_device(cJSON *devices, const char *name, const char *shown)
{
    cJSON *device = json_append_object(devices);

    json_add_string(device, "name", name);
    cJSON_AddBoolToObject(device, "current", string_equal(name, shown));
    cJSON_AddBoolToObject(device, "is_emulator", string_equal(name, EMULATOR_DEVICE_NAME));
}

void view_add_devices(cJSON *view, const struct request *request, const struct selection *selection)
{
    const char *own = queue_device(request->site->queue)->name;
    cJSON *devices = cJSON_AddArrayToObject(view, "devices");

    add_device(devices, own, selection->device);
    for (size_t i = 0; i < selection->device_count; i++) {
        if (!string_equal(selection->devices[i], own))
            add_device(devices, selection->devices[i], selection->device);
    }

    json_add_string(view, "device", selection->device);
    cJSON_AddBoolToObject(view, "emulated", selection->emulated);
}

void view_add_models(cJSON *view, const struct request *request, const struct selection *selection)
{
    cJSON *others = cJSON_AddArrayToObject(view, "other_models");

    for (size_t i = 0; i < selection->earlier_model_count; i++) {
        if (!string_equal(selection->earlier_models[i], selection->model))
            cJSON_AddItemToArray(others, cJSON_CreateString(selection->earlier_models[i]));
    }

    if (model_is_outdated(selection->model))
        json_add_string(view, "earlier_model", selection->model);
    cJSON_AddBoolToObject(view, "rejudge_due", selection->rejudge_due);
    cJSON_AddBoolToObject(view, "may_rejudge", request->user.role >= ROLE_INSTRUCTOR);
}

void view_add_ranking(cJSON *view, const struct request *request, const struct ranking *ranking)
{
    const struct ranking_entry *own = &ranking->own;

    view_add_devices(view, request, &ranking->selection);
    view_add_models(view, request, &ranking->selection);
    json_add_number(view, "problem_count", (double)library_count(ranking->library));
    json_add_number(view, "withheld", (double)ranking->withheld);
    if (!own->rank)
        return;

    cJSON *place = ranking_entry_to_json(own);
    view_add_points(place, own->tenths);
    view_add_count(place, "rank_text", (double)own->rank);
    view_add_count(place, "total_text", (double)ranking->total);
    view_add_page_of(place, own->rank);
    json_add(view, "place", place);
}

static void add_paging(cJSON *view, int64_t offset, int64_t total)
{
    int64_t end = offset + PAGE_ROWS;
    cJSON *paging = cJSON_AddObjectToObject(view, "paging");

    view_add_count(paging, "first", (double)offset + 1);
    view_add_count(paging, "last", (double)(end < total ? end : total));
    view_add_count(paging, "total", (double)total);

    if (offset > 0)
        json_add_number(cJSON_AddObjectToObject(paging, "previous"), "offset",
                        offset > PAGE_ROWS ? (double)(offset - PAGE_ROWS) : 0);
    if (end < total)
        json_add_number(cJSON_AddObjectToObject(paging, "next"), "offset", (double)end);
}

struct rank_table view_add_table(cJSON *view, int64_t offset, int64_t total)
{
    cJSON_AddBoolToObject(view, "past_end", offset > 0 && offset >= total);
    if (offset > 0 || total > PAGE_ROWS)
        add_paging(view, offset, total);
    return (struct rank_table){cJSON_AddArrayToObject(view, "rows")};
}

void rank_table_add(struct rank_table *table, cJSON *row, double rank)
{
    cJSON_AddBoolToObject(row, "gap",
                          table->last_rank > 0 && ceil(rank) - floor(table->last_rank) > 1);
    json_add_number(row, "medal", rank <= MEDAL_COUNT ? rank : 0);
    cJSON_AddItemToArray(table->rows, row);
    table->last_rank = rank;
}

void rank_table_add_elsewhere(struct rank_table *table, cJSON *row, int64_t rank)
{
    view_add_page_of(cJSON_AddObjectToObject(row, "elsewhere"), rank);
    rank_table_add(table, row, (double)rank);
}

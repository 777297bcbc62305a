#include "server/standings/views.h"

#include "base/memory.h"
#include "server/display/display.h"
#include "server/standings/resources.h"
#include "server/store/models.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define TIER_COUNT 3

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

void view_add_points(cJSON *entry)
{
    uint64_t tenths = (uint64_t)llround(10 * json_number(entry, "points", 0));

    display_add(entry, "points_text",
                xformat("%s.%" PRIu64, count_label(tenths / 10).text, tenths % 10));
}

void view_add_dates(cJSON *row)
{
    const char *time = json_string(row, "created_at", "");

    display_add(row, "date", xstrndup(time, strcspn(time, "T")));
    display_add(row, "when", display_time(time));
}

void view_add_problem(cJSON *row, const struct library *library)
{
    const char *id = json_string(row, "problem", "");
    const struct problem *problem;
    struct error gone;
    bool offered = library_find(library, id, &problem, &gone);

    json_add_string(row, "problem_title", offered ? problem_title(problem) : id);
    cJSON_AddBoolToObject(row, "offered", offered);
}

/* 1 to 3 for the first three ranks, which get a medal; otherwise 0. */
static void add_tier(cJSON *entry)
{
    double rank = json_number(entry, "rank", 0);

    json_add_number(entry, "tier", rank <= TIER_COUNT ? rank : 0);
}

static void add_device(cJSON *devices, const char *name, const char *shown)
{
    const cJSON *listed;

    cJSON_ArrayForEach (listed, devices) {
        if (json_string_is(listed, "name", name))
            return;
    }

    cJSON *device = json_append_object(devices);
    json_add_string(device, "name", name);
    cJSON_AddBoolToObject(device, "current", string_equal(name, shown));
    cJSON_AddBoolToObject(device, "is_emulator", string_equal(name, EMULATOR_DEVICE_NAME));
}

void view_add_devices(cJSON *view, const struct request *request, const cJSON *names)
{
    const char *shown = resource_device(request);
    cJSON *devices = cJSON_AddArrayToObject(view, "devices");
    const cJSON *name;

    add_device(devices, queue_device(request->site->queue)->name, shown);
    cJSON_ArrayForEach (name, names)
        add_device(devices, name->valuestring, shown);

    json_add_string(view, "device", shown);
    cJSON_AddBoolToObject(view, "emulated", string_equal(shown, EMULATOR_DEVICE_NAME));
}

void view_add_models(cJSON *view, const struct request *request, const cJSON *board)
{
    const char *shown = json_string(board, "model", "");
    cJSON *others = cJSON_AddArrayToObject(view, "other_models");
    const cJSON *name;

    cJSON_ArrayForEach (name, json_member(board, "earlier_models")) {
        if (!string_equal(name->valuestring, shown))
            cJSON_AddItemToArray(others, cJSON_CreateString(name->valuestring));
    }

    if (model_is_outdated(shown))
        json_add_string(view, "earlier_model", shown);
    cJSON_AddBoolToObject(view, "rejudge_due", json_is_true(board, "rejudge_due"));
    cJSON_AddBoolToObject(view, "may_rejudge", request->user.role >= ROLE_INSTRUCTOR);
}

int64_t view_page_of(int64_t rank)
{
    return (rank - 1) / PAGE_ROWS * PAGE_ROWS;
}

void view_add_place(cJSON *view, const cJSON *entry, double total)
{
    if (!cJSON_IsObject(entry))
        return;

    cJSON *place = cJSON_Duplicate(entry, true);
    cJSON_AddItemToObject(view, "place", place);
    view_add_points(place);
    view_add_count(place, "rank_text", json_number(entry, "rank", 0));
    view_add_count(place, "total_text", total);
    json_add_number(place, "offset", (double)view_page_of(row_integer(entry, "rank")));
}

static void add_paging(cJSON *view, int64_t offset, int64_t total)
{
    int64_t end = offset + PAGE_ROWS;

    cJSON_AddBoolToObject(view, "past_end", offset > 0 && offset >= total);
    if (offset == 0 && end >= total)
        return;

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

/* Before the first row with a later rank. */
static void insert_row(cJSON *rows, cJSON *row)
{
    const cJSON *other;
    int index = 0;

    cJSON_ArrayForEach (other, rows)
        index += json_number(other, "rank", 0) < json_number(row, "rank", 0);

    /* The row is appended, and the later ones move behind it. */
    int later = cJSON_GetArraySize(rows) - index;
    cJSON_AddItemToArray(rows, row);
    for (; later > 0; later--)
        cJSON_AddItemToArray(rows, cJSON_DetachItemFromArray(rows, index));
}

static void mark_own(cJSON *rows, const cJSON *own)
{
    bool listed = false;
    cJSON *row;

    cJSON_ArrayForEach (row, rows) {
        const char *user = json_string(row, "user", NULL);
        bool is_own = user && string_equal(user, json_string(own, "user", ""));

        cJSON_AddBoolToObject(row, "own", is_own);
        listed |= is_own;
    }
    if (listed || !cJSON_IsObject(own))
        return;

    row = cJSON_Duplicate(own, true);
    cJSON_AddTrueToObject(row, "own");
    json_add_number(cJSON_AddObjectToObject(row, "elsewhere"), "offset",
                    (double)view_page_of(row_integer(own, "rank")));
    insert_row(rows, row);
}

void view_add_rows(cJSON *view, cJSON *board, int64_t offset, cJSON *mark, int64_t mark_after)
{
    cJSON *rows = cJSON_DetachItemFromObjectCaseSensitive(board, "entries");
    const cJSON *above = NULL;
    cJSON *row;

    cJSON_AddItemToObject(view, "rows", rows);
    mark_own(rows, json_member(board, "own"));
    if (mark) {
        json_add_number(mark, "rank", (double)mark_after + 0.5);
        insert_row(rows, mark);
    }

    cJSON_ArrayForEach (row, rows) {
        double step = ceil(json_number(row, "rank", 0)) - floor(json_number(above, "rank", 0));

        cJSON_AddBoolToObject(row, "gap", above && step > 1);
        add_tier(row);
        above = row;
    }
    add_paging(view, offset, row_integer(board, "total"));
}

/* A problem's leaderboard on one device. */
#include "base/memory.h"
#include "server/display.h"
#include "server/http/page.h"
#include "server/http/resources.h"
#include "server/standings/standings.h"

#define PAGE_ENTRIES 100

static void add_device(cJSON *devices, const char *name, const char *shown)
{
    const cJSON *listed;

    cJSON_ArrayForEach (listed, devices) {
        if (string_equal(json_string(listed, "name", ""), name))
            return;
    }

    cJSON *device = json_append_object(devices);
    json_add_string(device, "name", name);
    cJSON_AddBoolToObject(device, "current", string_equal(name, shown));
}

/* The server's own device, and every other that has results. */
static void add_devices(cJSON *view, const struct request *request, const cJSON *board)
{
    const char *shown = json_string(board, "device", "");
    cJSON *devices = cJSON_AddArrayToObject(view, "devices");
    const cJSON *name;

    add_device(devices, queue_device(request->site->queue)->name, shown);
    cJSON_ArrayForEach (name, json_member(board, "devices"))
        add_device(devices, name->valuestring, shown);

    cJSON_AddBoolToObject(view, "emulated", string_equal(shown, EMULATOR_DEVICE_NAME));
}

static void annotate_entries(const struct request *request, const cJSON *board)
{
    cJSON *entry;

    cJSON_ArrayForEach (entry, json_member(board, "entries")) {
        const char *user = json_string(entry, "user", "");

        display_add(entry, "time", display_score(json_member(entry, "score")));
        cJSON_AddBoolToObject(entry, "beats_par", display_beats_par(board, entry));
        cJSON_AddBoolToObject(entry, "own", string_equal(user, request->user.name));
        cJSON_AddBoolToObject(entry, "visible", resource_may_see(request, user));
    }
}

static void add_paging(cJSON *view, const cJSON *board)
{
    double first = json_number(cJSON_GetArrayItem(json_member(board, "entries"), 0), "rank", 1);
    double offset = first - 1;

    if (offset > 0)
        json_add_number(cJSON_AddObjectToObject(view, "previous"), "offset",
                        offset > PAGE_ENTRIES ? offset - PAGE_ENTRIES : 0);
    if (offset + PAGE_ENTRIES < json_number(board, "total", 0))
        json_add_number(cJSON_AddObjectToObject(view, "next"), "offset", offset + PAGE_ENTRIES);
}

bool page_leaderboard(struct request *request, struct error *err)
{
    const struct problem *problem;
    cJSON *board;

    if (!resource_problem(request, request->parameter, &problem, err) ||
        !resource_leaderboard(request, PAGE_ENTRIES, &board, err))
        return false;

    AUTO_FREE char *title = xformat("%s leaderboard", problem_title(problem));
    AUTO_JSON cJSON *view = page_view(request, title, NULL);

    cJSON_AddItemToObject(view, "board", board);
    cJSON_AddItemToObject(view, "problem", problem_summary(problem));
    if (cJSON_IsObject(json_member(board, "par")))
        display_add(view, "par", display_score(json_member(board, "par")));
    annotate_entries(request, board);
    add_devices(view, request, board);
    add_paging(view, board);
    return page_respond(request, "standings/leaderboard", view, err);
}

/* /admin: the status, in words. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/operating/handlers.h"
#include "server/operating/status.h"
#include "server/store/models.h"

#define LOW_DISK_BYTES GIB

static char *describe_wait(int64_t seconds)
{
    int minutes = (int)(seconds / 60);

    if (minutes == 0)
        return xformat("%d s", (int)seconds);
    if (minutes < 60)
        return xformat("%d min %d s", minutes, (int)(seconds % 60));
    return xformat("%d h %d min", minutes / 60, minutes % 60);
}

static void describe_queue(cJSON *queue, const cJSON *status)
{
    const char *device = json_string(queue, "device", "");
    int able =
        status_count_workers(status, device, "idle") + status_count_workers(status, device, "busy");
    int64_t unheld =
        row_integer(queue, "running") - status_count_workers(status, device, "draining");

    json_add_number(queue, "able_workers", able);
    cJSON_AddBoolToObject(queue, "stranded",
                          able == 0 && row_integer(queue, "queued") + unheld > 0);
    display_add(queue, "oldest_wait", describe_wait(row_integer(queue, "oldest_wait_seconds")));
}

static void describe_times(const cJSON *rows, const char *member)
{
    for (cJSON *row = rows->child; row; row = row->next)
        display_add(row, "when", display_time(json_string(row, member, "")));
}

static void describe_storage(cJSON *view)
{
    const cJSON *storage = json_member(view, "storage");
    uint64_t room = (uint64_t)row_integer(storage, "disk_free_bytes");

    json_add_string(view, "database_size",
                    bytes_label((uint64_t)row_integer(storage, "database_bytes")).text);
    json_add_string(view, "disk_free", bytes_label(room).text);
    cJSON_AddBoolToObject(view, "disk_is_low", room < LOW_DISK_BYTES);
}

bool status_page(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Status", NULL);
    bool rejudge_due;

    if (!status_add_figures(request->site, view, err) ||
        !status_add_lists(request->site, view, err) ||
        !outdated_in_library(request->site->store, request->library, &rejudge_due, err))
        return false;

    for (cJSON *queue = json_member(view, "queues")->child; queue; queue = queue->next)
        describe_queue(queue, view);
    describe_times(json_member(view, "next_up"), "created_at");
    describe_times(json_member(view, "judge_errors"), "finished_at");
    describe_storage(view);
    cJSON_AddBoolToObject(view, "rejudge_due", rejudge_due);
    return page_respond(request, "operating/status", view, err);
}

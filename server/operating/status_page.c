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

static cJSON *describe_queue(const struct device_queue *queue, const struct status *status)
{
    int able = status_count_workers(status, queue->device, WORKER_IDLE) +
               status_count_workers(status, queue->device, WORKER_BUSY);
    int unheld = queue->running - status_count_workers(status, queue->device, WORKER_DRAINING);
    cJSON *row = device_queue_to_json(queue);

    json_add_number(row, "able_workers", able);
    cJSON_AddBoolToObject(row, "stranded", able == 0 && queue->queued + unheld > 0);
    display_add(row, "oldest_wait", describe_wait((int64_t)queue->oldest_wait_seconds));
    return row;
}

static cJSON *describe_list(const struct listed_submission *submissions, size_t count)
{
    cJSON *rows = cJSON_CreateArray();

    for (size_t i = 0; i < count; i++) {
        cJSON *row = listed_submission_to_json(&submissions[i]);

        display_add(row, "when", display_time(submissions[i].time));
        cJSON_AddItemToArray(rows, row);
    }
    return rows;
}

bool status_page(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Status");
    AUTO_STATUS struct status status = {0};
    bool rejudge_due;

    if (!status_read(request->site, &status, err) ||
        !status_read_lists(request->site, &status, err) ||
        !outdated_in_library(request->site->store, request->library, &rejudge_due, err))
        return false;

    cJSON *queues = cJSON_AddArrayToObject(view, "queues");
    for (size_t i = 0; i < status.queue_count; i++)
        cJSON_AddItemToArray(queues, describe_queue(&status.queues[i], &status));

    json_add(view, "workers", workers_to_json(&status));
    json_add(view, "next_up", describe_list(status.next_up, status.next_up_count));
    json_add(view, "judge_errors", describe_list(status.judge_errors, status.judge_error_count));
    json_add_number(view, "checks", (double)status.queued_checks);
    json_add_number(view, "regradings", (double)status.queued_regradings);
    json_add_string(view, "database_size", bytes_label(status.database_bytes).text);
    json_add_string(view, "disk_free", bytes_label(status.disk_free_bytes).text);
    cJSON_AddBoolToObject(view, "disk_is_low", status.disk_free_bytes < LOW_DISK_BYTES);
    cJSON_AddBoolToObject(view, "rejudge_due", rejudge_due);
    return page_respond(request, "operating/status", view, err);
}

#include "server/operating/status.h"

#include "base/memory.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#define LIST_LENGTH 20

/* ?1 is the usual device, which has a row even when nothing waits for it. */
static const char queues_sql[] =
    "SELECT device, queued, running,"
    " coalesce((SELECT max(0, round((julianday() - julianday(created_at)) * 86400, 1))"
    "  FROM submissions WHERE id = first), 0) AS oldest_wait_seconds"
    " FROM (SELECT iif(wanted = '', ?1, wanted) AS device, sum(queued) AS queued,"
    "  sum(running) AS running, min(first) AS first FROM ("
    "   SELECT '' AS wanted, 0 AS queued, 0 AS running, NULL AS first"
    "   UNION ALL SELECT wanted_device, count(*), 0, min(id) FROM submissions"
    "    INDEXED BY submissions_queued WHERE status = 'queued' GROUP BY wanted_device"
    "   UNION ALL SELECT wanted_device, 0, 1, NULL FROM submissions"
    "    INDEXED BY submissions_running WHERE status = 'running')"
    "  GROUP BY 1)"
    " ORDER BY device";

static const char next_up_sql[] =
    "SELECT s.id, users.name AS user, problem,"
    " iif(wanted_device = '', ?1, wanted_device) AS device, s.created_at AS time"
    " FROM (SELECT id FROM submissions INDEXED BY submissions_queued WHERE status = 'queued'"
    "  ORDER BY turn, id LIMIT ?2)"
    " JOIN submissions AS s USING (id) JOIN users ON users.id = user_id ORDER BY turn, s.id";

static const char errors_sql[] =
    "SELECT s.id, users.name AS user, problem, device, finished_at AS time,"
    " coalesce(iif(json_valid(result), json_extract(result, '$.message'), NULL), '') AS message"
    " FROM submissions AS s INDEXED BY submissions_judge_errors"
    " JOIN users ON users.id = user_id LEFT JOIN results ON submission_id = s.id"
    " WHERE verdict = 'judge_error' ORDER BY finished_at DESC LIMIT ?1";

static const struct row_field queue_fields[] = {
    FIELD(struct device_queue, device),
    FIELD(struct device_queue, queued),
    FIELD(struct device_queue, running),
    FIELD(struct device_queue, oldest_wait_seconds),
    {0},
};

static const struct row_field listed_fields[] = {
    FIELD(struct listed_submission, id),
    FIELD(struct listed_submission, user),
    FIELD(struct listed_submission, problem),
    FIELD(struct listed_submission, device),
    FIELD(struct listed_submission, time),
    FIELD(struct listed_submission, message),
    {0},
};

static uint64_t file_size(const char *path)
{
    struct stat file;

    return stat(path, &file) == 0 ? (uint64_t)file.st_size : 0;
}

static bool read_storage(struct store *store, struct status *status, struct error *err)
{
    AUTO_FREE char *path = NULL;
    struct statvfs disk;

    if (!store_query(store, "SELECT file FROM pragma_database_list", NULL, into_text(&path), err))
        return false;
    if (statvfs(path, &disk) != 0)
        return fail_errno(err, "cannot measure the disk of %s", path);

    AUTO_FREE char *journal = xformat("%s-wal", path);
    status->database_bytes = file_size(path) + file_size(journal);
    status->disk_free_bytes = disk.f_bavail * disk.f_frsize;
    status->disk_bytes = disk.f_blocks * disk.f_frsize;
    return true;
}

bool status_read(const struct site *site, struct status *status, struct error *err)
{
    struct store *store = site->store;

    if (!store_query(store, queues_sql, VALUES(TEXT(queue_device(site->queue)->name)),
                     into_rows(queue_fields, &status->queues, &status->queue_count), err) ||
        !store_query(store, "SELECT count(*) FROM revisions WHERE status = 'queued'", NULL,
                     into_integer(&status->queued_checks), err) ||
        !store_query(store, "SELECT count(*) FROM regradings WHERE status = 'queued'", NULL,
                     into_integer(&status->queued_regradings), err))
        return false;

    status->workers = registry_workers(queue_registry(site->queue), &status->worker_count);
    return read_storage(store, status, err);
}

bool status_read_lists(const struct site *site, struct status *status, struct error *err)
{
    const char *usual = queue_device(site->queue)->name;

    return store_query(site->store, next_up_sql, VALUES(TEXT(usual), INTEGER(LIST_LENGTH)),
                       into_rows(listed_fields, &status->next_up, &status->next_up_count), err) &&
           store_query(site->store, errors_sql, VALUES(INTEGER(LIST_LENGTH)),
                       into_rows(listed_fields, &status->judge_errors, &status->judge_error_count),
                       err);
}

void status_free(struct status *status)
{
    free(status->queues);
    free(status->workers);
    free(status->next_up);
    free(status->judge_errors);
}

int status_count_workers(const struct status *status, const char *device, enum worker_state state)
{
    int count = 0;

    for (size_t i = 0; i < status->worker_count; i++)
        count +=
            status->workers[i].state == state && string_equal(status->workers[i].device, device);
    return count;
}

cJSON *device_queue_to_json(const struct device_queue *queue)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "device", queue->device);
    json_add_number(json, "queued", queue->queued);
    json_add_number(json, "running", queue->running);
    json_add_number(json, "oldest_wait_seconds", queue->oldest_wait_seconds);
    return json;
}

cJSON *listed_submission_to_json(const struct listed_submission *submission)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)submission->id);
    json_add_string(json, "user", submission->user);
    json_add_string(json, "problem", submission->problem);
    json_add_string(json, "device", submission->device);
    json_add_string(json, submission->message ? "finished_at" : "created_at", submission->time);
    if (submission->message)
        json_add_string(json, "message", submission->message);
    return json;
}

cJSON *workers_to_json(const struct status *status)
{
    cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < status->worker_count; i++) {
        const struct worker_status *worker = &status->workers[i];
        int64_t submission = task_name_submission(worker->ticket);
        cJSON *json = json_append_object(list);

        json_add_string(json, "name", worker->name);
        json_add_string(json, "device", worker->device);
        json_add_string(json, "state", worker_state_name(worker->state));
        if (submission)
            json_add_number(json, "submission", (double)submission);
        if (worker->state == WORKER_FAULTY)
            json_add_string(json, "trouble", worker->trouble);
    }
    return list;
}

cJSON *status_to_json(const struct status *status)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "version", JUDGE_VERSION);
    cJSON *queues = cJSON_AddArrayToObject(json, "queues");
    for (size_t i = 0; i < status->queue_count; i++)
        cJSON_AddItemToArray(queues, device_queue_to_json(&status->queues[i]));
    json_add(json, "workers", workers_to_json(status));

    cJSON *background = cJSON_AddObjectToObject(json, "background");
    json_add_number(background, "checks", (double)status->queued_checks);
    json_add_number(background, "regradings", (double)status->queued_regradings);

    cJSON *storage = cJSON_AddObjectToObject(json, "storage");
    json_add_number(storage, "database_bytes", (double)status->database_bytes);
    json_add_number(storage, "disk_free_bytes", (double)status->disk_free_bytes);
    json_add_number(storage, "disk_bytes", (double)status->disk_bytes);

    cJSON *next_up = cJSON_AddArrayToObject(json, "next_up");
    for (size_t i = 0; i < status->next_up_count; i++)
        cJSON_AddItemToArray(next_up, listed_submission_to_json(&status->next_up[i]));

    cJSON *errors = cJSON_AddArrayToObject(json, "judge_errors");
    for (size_t i = 0; i < status->judge_error_count; i++)
        cJSON_AddItemToArray(errors, listed_submission_to_json(&status->judge_errors[i]));
    return json;
}

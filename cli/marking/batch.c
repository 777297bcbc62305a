#include "cli/marking/batch.h"

#include "base/file.h"
#include "cli/terminal.h"
#include "runner/source.h"
#include "runner/worker.h"

#include <pthread.h>
#include <sys/stat.h>

struct batch {
    const struct batch_settings *settings;
    struct device device;
    int count;

    pthread_mutex_t lock; /* for the rest, and the status line */
    cJSON *next;
    int taken;
};

struct lane {
    struct batch *batch;
    struct worker *worker;
    pthread_t thread;
    bool has_thread;
};

/* Adds {"file"} for each source below the folder, as a path from the batch's own. Links to folders
 * are not followed, since they may loop. A folder that cannot be read is added too, and so gets an
 * error of its own. */
static void find_files(cJSON *entries, const char *folder, char **names, const char *prefix)
{
    for (char **name = names; *name; name++) {
        AUTO_FREE char *path = xformat("%s/%s", folder, *name);
        AUTO_FREE char *shown = xformat("%s%s", prefix, *name);
        AUTO_FREE char *inner_prefix = xformat("%s/", shown);
        AUTO_NAMES char **inner = NULL;
        struct stat status;
        struct error unreadable;
        bool is_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);

        if (is_folder && directory_list(path, &inner, &unreadable)) {
            find_files(entries, path, inner, inner_prefix);
        } else if (is_folder || string_ends_with(*name, ".cu")) {
            cJSON *entry = json_append_object(entries);

            /* "path" keeps the bytes that "file" has to repair. */
            json_add_string(entry, "file", shown);
            cJSON_AddStringToObject(entry, "path", path);
        }
    }
}

static bool read_source(const char *path, char **out, struct error *err)
{
    struct stat status;

    /* Opening a FIFO would wait for ever. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return fail_input(err, "%s is not a regular file", path);
    return source_read(path, out, err);
}

static cJSON *grade_job(struct lane *lane, const struct job *job)
{
    const struct device *device = &lane->batch->device;
    enum device_choice choice =
        device->kind == DEVICE_GPU ? DEVICE_CHOICE_GPU : lane->batch->settings->device;
    struct error err;
    cJSON *result;

    if (lane->worker || worker_start(choice, &lane->worker, &err)) {
        if (worker_grade(lane->worker, job, (struct progress_listener){0}, &result, &err))
            return result;

        worker_stop(lane->worker);
        lane->worker = NULL;
    }
    return worker_failure_result(problem_id(job->problem), device, err.message);
}

static void grade_entry(struct lane *lane, cJSON *entry)
{
    const struct batch_settings *settings = lane->batch->settings;
    AUTO_JSON cJSON *location = cJSON_DetachItemFromObjectCaseSensitive(entry, "path");
    const char *path = cJSON_GetStringValue(location);
    const struct problem *problem = settings->problem;
    AUTO_FREE char *file_name = source_display_name(path);
    AUTO_FREE char *source = NULL;
    struct error err;

    bool ready = (problem || library_guess(settings->library, path, &problem, &err)) &&
                 read_source(path, &source, &err);

    json_add_string(entry, "problem", problem ? problem_id(problem) : NULL);
    cJSON_AddItemToObject(entry, "result",
                          ready ? grade_job(lane, &(struct job){problem, source, file_name})
                                : cJSON_CreateNull());
    json_add_string(entry, "error", ready ? NULL : err.message);
}

static cJSON *take_entry(struct batch *batch)
{
    pthread_mutex_lock(&batch->lock);

    cJSON *entry = batch->next;
    if (entry) {
        AUTO_FREE char *line = xformat("Grading %s (%d of %d)", json_string(entry, "file", ""),
                                       ++batch->taken, batch->count);

        status_show(line);
        batch->next = entry->next;
    }

    pthread_mutex_unlock(&batch->lock);
    return entry;
}

static void *run_lane(void *context)
{
    struct lane *lane = context;

    for (cJSON *entry; (entry = take_entry(lane->batch));)
        grade_entry(lane, entry);

    if (lane->worker)
        worker_stop(lane->worker);
    return NULL;
}

static bool run_lanes(struct batch *batch, struct error *err)
{
    int count = batch->settings->worker_count;
    AUTO_FREE struct lane *lanes = xcalloc(count, sizeof *lanes);

    /* The first worker shows whether this machine can grade at all. */
    lanes[0].batch = batch;
    if (!worker_start(batch->settings->device, &lanes[0].worker, err))
        return false;
    batch->device = *worker_device(lanes[0].worker);

    for (int i = 1; i < count; i++) {
        lanes[i].batch = batch;
        lanes[i].has_thread = pthread_create(&lanes[i].thread, NULL, run_lane, &lanes[i]) == 0;
    }
    run_lane(&lanes[0]);

    for (int i = 1; i < count; i++) {
        if (lanes[i].has_thread)
            pthread_join(lanes[i].thread, NULL);
    }
    status_clear();
    return true;
}

bool batch_grade(const struct batch_settings *settings, cJSON **out, struct error *err)
{
    AUTO_JSON cJSON *entries = cJSON_CreateArray();
    AUTO_NAMES char **names = NULL;

    if (!directory_list(settings->folder, &names, err))
        return false;

    find_files(entries, settings->folder, names, "");
    if (!entries->child)
        return fail_input(err, "there is no .cu file below %s", settings->folder);

    struct batch batch = {
        .settings = settings,
        .count = cJSON_GetArraySize(entries),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .next = entries->child,
    };
    if (!run_lanes(&batch, err))
        return false;

    *out = entries;
    entries = NULL;
    return true;
}

#include "cli/marking/batch.h"

#include "base/cores.h"
#include "base/file.h"
#include "cli/marking/handed_in.h"
#include "cli/terminal/terminal.h"
#include "runner/core/source.h"
#include "runner/worker/client.h"
#include "server/display/display.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

/* A worker may die of something other than its file, so a file gets a second one. */
#define ATTEMPT_LIMIT 2

/* A compile keeps two cores busy, but a grading has stretches that use only one. */
#define CORES_PER_WORKER 2
#define BYTES_PER_WORKER (1536 * MIB)
#define GPU_BYTES_PER_WORKER (6 * GIB)
#define USUAL_WORKER_LIMIT 16
#define USUAL_GPU_WORKER_LIMIT 4 /* more would only wait for their turn on the card */

struct batch {
    const struct batch_settings *settings;
    struct device device;
    int count;

    pthread_mutex_t lock; /* for the rest, and the status line */
    cJSON *next;
    int done;
};

struct lane {
    struct batch *batch;
    struct worker *worker;
    pthread_t thread;
    bool has_thread;
};

/* The number after `label` in one of the kernel's files; infinity if there is none. */
static double read_figure(const char *path, const char *label)
{
    AUTO_TEXT struct text contents = {0};
    struct error absent;

    if (!file_read(path, 64 * KIB, &contents, &absent))
        return INFINITY;

    const char *found = strstr(text_string(&contents), label);
    double figure = found ? strtod(found + strlen(label), NULL) : 0;
    return figure > 0 ? figure : INFINITY;
}

static int usual_worker_count(const struct device *device)
{
    double free_bytes = fmin(read_figure("/proc/meminfo", "MemAvailable:") * KIB,
                             read_figure("/sys/fs/cgroup/memory.max", ""));
    int by_cores = cores_usable() / CORES_PER_WORKER + 1;
    double count = fmin(fmin(by_cores, free_bytes / BYTES_PER_WORKER), USUAL_WORKER_LIMIT);

    if (device->kind == DEVICE_GPU)
        count = fmin(fmin(count, (double)device->memory_bytes / GPU_BYTES_PER_WORKER),
                     USUAL_GPU_WORKER_LIMIT);
    return count < 1 ? 1 : (int)count;
}

static cJSON *grade_job(struct lane *lane, const struct job *job)
{
    const struct device *device = &lane->batch->device;
    enum device_choice choice =
        device->kind == DEVICE_GPU ? DEVICE_CHOICE_GPU : lane->batch->settings->device;
    struct worker_settings settings = {choice, NULL, DEFAULT_WORKER_TIMEOUT};
    struct error err;
    cJSON *result;

    for (int attempt = 0; attempt < ATTEMPT_LIMIT; attempt++) {
        if (!lane->worker && !worker_start(&settings, &lane->worker, &err))
            continue;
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
                 handed_in_read(path, &source, &err);

    struct job job = {problem, source, file_name,
                      .sibling = ready ? library_sibling(settings->library, problem) : NULL};

    json_add_string(entry, "problem", problem ? problem_id(problem) : NULL);
    cJSON_AddItemToObject(entry, "result", ready ? grade_job(lane, &job) : cJSON_CreateNull());
    json_add_string(entry, "error", ready ? NULL : err.message);
}

static cJSON *take_entry(struct batch *batch)
{
    pthread_mutex_lock(&batch->lock);

    cJSON *entry = batch->next;
    if (entry)
        batch->next = entry->next;

    pthread_mutex_unlock(&batch->lock);
    return entry;
}

static void count_entry(struct batch *batch, const cJSON *entry)
{
    AUTO_RESULT struct result *result = NULL;
    struct error err;
    AUTO_FREE char *headline = result_from_json(json_member(entry, "result"), &result, &err)
                                   ? display_headline(result)
                                   : xstrdup("Not graded");
    AUTO_FREE char *line = xformat("%s: %s", json_string(entry, "file", ""), headline);

    pthread_mutex_lock(&batch->lock);
    status_show_progress(++batch->done, batch->count, line);
    pthread_mutex_unlock(&batch->lock);
}

static void *run_lane(void *context)
{
    struct lane *lane = context;

    for (cJSON *entry; (entry = take_entry(lane->batch));) {
        grade_entry(lane, entry);
        count_entry(lane->batch, entry);
    }

    if (lane->worker)
        worker_stop(lane->worker);
    return NULL;
}

static bool run_lanes(struct batch *batch, struct error *err)
{
    struct worker_settings settings = {batch->settings->device, NULL, DEFAULT_WORKER_TIMEOUT};
    struct worker *first;

    /* The first worker shows whether this machine can grade at all, and on what. */
    if (!worker_start(&settings, &first, err))
        return false;
    batch->device = *worker_device(first);

    int asked = batch->settings->worker_count;
    int wanted = asked ? asked : usual_worker_count(&batch->device);
    int count = wanted < batch->count ? wanted : batch->count;
    AUTO_FREE struct lane *lanes = xcalloc(count, sizeof *lanes);
    AUTO_FREE char *line = xformat("graded, %d at a time", count);

    status_show_progress(0, batch->count, line);
    lanes[0] = (struct lane){batch, first};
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
    AUTO_JSON cJSON *entries = NULL;

    if (!handed_in_find(settings->folder, &entries, err))
        return false;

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

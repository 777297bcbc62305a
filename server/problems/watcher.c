#include "server/problems/watcher.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "server/store/revisions.h"

#include <pthread.h>
#include <sys/eventfd.h>

#define LOOK_MILLISECONDS 1000

/* A change counts once a second look agrees. So a file that is half written, or gone for a moment
 * while an editor saves it, is passed over. */
#define CONFIRM_MILLISECONDS 300

/* A look is an object of problems' ids, each with {"path"} and {"packed", "version"} or {"error"}.
 */
struct watcher {
    struct watcher_settings settings;
    struct queue *queue;
    cJSON *previous; /* the last look */
    cJSON *recorded; /* what the store has been told */

    int stop_event;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock; /* for `trouble` */
    char *trouble;
};

static void look_at_file(const char *path, void *look)
{
    AUTO_FREE char *id = path_stem(path);
    struct problem *problem;
    struct error err;

    cJSON_DeleteItemFromObjectCaseSensitive(look, id);
    cJSON *file = cJSON_AddObjectToObject(look, id);
    json_add_string(file, "path", path);

    if (!problem_load(path, &problem, &err)) {
        json_add_string(file, "error", err.message);
        return;
    }

    AUTO_JSON cJSON *packed = problem_pack_whole(problem);
    AUTO_FREE char *text = json_print(packed);

    json_add_string(file, "packed", text);
    json_add_string(file, "version", problem_version(problem));
    problem_free(problem);
}

static bool look_at_folders(const struct watcher *watcher, cJSON *look, struct error *err)
{
    for (size_t i = 0; i < watcher->settings.folder_count; i++) {
        if (!library_visit_folder(watcher->settings.folders[i], look_at_file, look, err))
            return false;
    }
    return true;
}

static bool agree(const cJSON *look, const cJSON *other, const char *id)
{
    const cJSON *file = json_member(look, id);
    const cJSON *other_file = json_member(other, id);

    return (!file && !other_file) || cJSON_Compare(file, other_file, true);
}

/* `file` is NULL for one that is gone. */
static bool record(struct watcher *watcher, const char *id, const cJSON *file, struct error *err)
{
    const struct watcher_settings *settings = &watcher->settings;
    bool at_start = !watcher->queue;
    struct new_revision revision = {
        .problem = id,
        .packed = json_string(file, "packed", NULL),
        .version = json_string(file, "version", NULL),
        .error = json_string(file, "error", NULL),
        .path = json_string(file, "path", NULL),
        .trusted = at_start && !problem_set_is_built_in(settings->problems, id),
    };
    bool found;

    if (!file)
        return revisions_withdraw(settings->store, id, ORIGIN_FOLDER, &found, err);
    if (revision.error)
        log_message(LEVEL_WARNING, "problem_refused", "skipping a problem's file: %s",
                    revision.error);
    return revision_add_file(settings->store, &revision, err);
}

/* Records each change to the problems that `ids` has as keys, if the last look saw it too. */
static bool record_confirmed(struct watcher *watcher, const cJSON *ids, const cJSON *look,
                             cJSON *recorded, struct error *err)
{
    const cJSON *member;

    cJSON_ArrayForEach (member, ids) {
        const char *id = member->string;
        const cJSON *file = json_member(look, id);

        if (agree(look, recorded, id) || !agree(look, watcher->previous, id))
            continue;
        if (!record(watcher, id, file, err))
            return false;

        cJSON_DeleteItemFromObjectCaseSensitive(recorded, id);
        if (file)
            cJSON_AddItemToObject(recorded, id, cJSON_Duplicate(file, true));
    }
    return true;
}

/* After a failure, the next look tells the store of the same changes again, which is harmless. */
static bool take_in(struct watcher *watcher, const cJSON *look, struct error *err)
{
    AUTO_JSON cJSON *recorded = cJSON_Duplicate(watcher->recorded, true);

    if (!record_confirmed(watcher, look, look, recorded, err) ||
        !record_confirmed(watcher, watcher->recorded, look, recorded, err))
        return false;
    if (watcher->queue && cJSON_Compare(recorded, watcher->recorded, true))
        return true;
    if (!problem_set_refresh(watcher->settings.problems, err))
        return false;

    cJSON_Delete(watcher->recorded);
    watcher->recorded = recorded;
    recorded = NULL;
    if (watcher->queue)
        queue_announce(watcher->queue);
    return true;
}

static void set_trouble(struct watcher *watcher, const char *trouble)
{
    if (trouble && !(watcher->trouble && string_equal(trouble, watcher->trouble)))
        log_message(LEVEL_WARNING, "problem_refused", "the problems stay as they are: %s", trouble);

    pthread_mutex_lock(&watcher->lock);
    free(watcher->trouble);
    watcher->trouble = trouble ? xstrdup(trouble) : NULL;
    pthread_mutex_unlock(&watcher->lock);
}

static void *watch(void *context)
{
    struct watcher *watcher = context;
    int pause = LOOK_MILLISECONDS;

    while (!descriptor_is_ready(watcher->stop_event, pause)) {
        cJSON *look = cJSON_CreateObject();
        struct error err;
        bool taken = look_at_folders(watcher, look, &err) && take_in(watcher, look, &err);
        bool has_doubts = taken && !cJSON_Compare(look, watcher->recorded, true);

        set_trouble(watcher, taken ? NULL : err.message);
        cJSON_Delete(watcher->previous);
        watcher->previous = taken ? look : cJSON_Duplicate(watcher->recorded, true);
        if (!taken)
            cJSON_Delete(look);
        pause = has_doubts ? CONFIRM_MILLISECONDS : LOOK_MILLISECONDS;
    }
    return NULL;
}

/* The store may know of files that went while no server was running. */
static bool recall_files(struct watcher *watcher, struct error *err)
{
    AUTO_JSON cJSON *revisions = NULL;
    const cJSON *revision;

    if (!revisions_read_latest(watcher->settings.store, &revisions, err))
        return false;

    cJSON_ArrayForEach (revision, revisions) {
        if (json_string_is(revision, "origin", ORIGIN_FOLDER))
            cJSON_AddNullToObject(watcher->recorded, json_string(revision, "problem", ""));
    }
    return true;
}

bool watcher_create(const struct watcher_settings *settings, struct watcher **out,
                    struct error *err)
{
    struct watcher *watcher = xcalloc(1, sizeof *watcher);

    watcher->settings = *settings;
    watcher->previous = cJSON_CreateObject();
    watcher->recorded = cJSON_CreateObject();
    watcher->stop_event = -1;
    pthread_mutex_init(&watcher->lock, NULL);

    if (!recall_files(watcher, err) || !look_at_folders(watcher, watcher->previous, err) ||
        !take_in(watcher, watcher->previous, err)) {
        watcher_destroy(watcher);
        return false;
    }
    *out = watcher;
    return true;
}

bool watcher_start(struct watcher *watcher, struct queue *queue, struct error *err)
{
    if (watcher->settings.folder_count == 0)
        return true;

    watcher->queue = queue;
    watcher->stop_event = eventfd(0, EFD_CLOEXEC);
    watcher->has_thread =
        watcher->stop_event >= 0 && pthread_create(&watcher->thread, NULL, watch, watcher) == 0;
    return watcher->has_thread || fail_system(err, "cannot start watching the problems' folders");
}

void watcher_destroy(struct watcher *watcher)
{
    if (!watcher)
        return;

    if (watcher->has_thread) {
        eventfd_write(watcher->stop_event, 1);
        pthread_join(watcher->thread, NULL);
    }
    descriptor_close(&watcher->stop_event);
    pthread_mutex_destroy(&watcher->lock);
    cJSON_Delete(watcher->previous);
    cJSON_Delete(watcher->recorded);
    free(watcher->trouble);
    free(watcher);
}

char *watcher_trouble(struct watcher *watcher)
{
    pthread_mutex_lock(&watcher->lock);
    char *trouble = watcher->trouble ? xstrdup(watcher->trouble) : NULL;
    pthread_mutex_unlock(&watcher->lock);
    return trouble;
}

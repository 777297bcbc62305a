#include "server/problems/watcher.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "server/store/revisions.h"

#include <glib.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>

#define SCAN_MILLISECONDS 1000

/* A change counts once a second scan agrees. So a file that is half written, or gone for a moment
 * while an editor saves it, is passed over. */
#define CONFIRM_MILLISECONDS 300

/* A problem's file, as it was at one moment. It has either `packed` and `version`, or `error`. */
struct problem_file {
    char *id;
    char *path;
    char *packed;
    char *version;
    char *error;
};

/* The files of all the folders, with one for each id. */
struct scan {
    struct problem_file *files;
    size_t count;
};

struct watcher {
    struct watcher_settings settings;
    struct queue *queue;
    struct scan previous;
    struct scan recorded; /* what the store has been told */
    bool needs_refresh;   /* the problem set does not have all of that yet */

    int stop_event;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock; /* for `trouble` */
    char *trouble;
};

static struct problem_file *scan_find(const struct scan *scan, const char *id)
{
    for (size_t i = 0; i < scan->count; i++) {
        if (string_equal(scan->files[i].id, id))
            return &scan->files[i];
    }
    return NULL;
}

static void problem_file_free(struct problem_file *file)
{
    free(file->id);
    free(file->path);
    free(file->packed);
    free(file->version);
    free(file->error);
}

static void scan_remove(struct scan *scan, struct problem_file *file)
{
    size_t after = --scan->count - (size_t)(file - scan->files);

    problem_file_free(file);
    memmove(file, file + 1, after * sizeof *file);
}

static void scan_put(struct scan *scan, const char *id, const char *path, const char *packed,
                     const char *version, const char *error)
{
    struct problem_file *earlier = scan_find(scan, id);

    if (earlier)
        scan_remove(scan, earlier);
    scan->files = xrealloc(scan->files, scan->count + 1, sizeof *scan->files);
    scan->files[scan->count++] = (struct problem_file){
        xstrdup(id), g_strdup(path), g_strdup(packed), g_strdup(version), g_strdup(error)};
}

static void scan_copy_file(struct scan *scan, const struct problem_file *file)
{
    scan_put(scan, file->id, file->path, file->packed, file->version, file->error);
}

static void scan_free(struct scan *scan)
{
    for (size_t i = 0; i < scan->count; i++)
        problem_file_free(&scan->files[i]);
    free(scan->files);
    *scan = (struct scan){0};
}

static bool scan_has(const struct scan *scan, const struct problem_file *file)
{
    const struct problem_file *other = scan_find(scan, file->id);

    return other && g_strcmp0(file->path, other->path) == 0 &&
           g_strcmp0(file->packed, other->packed) == 0 && g_strcmp0(file->error, other->error) == 0;
}

static bool scans_agree(const struct scan *scan, const struct scan *other)
{
    bool agree = scan->count == other->count;

    for (size_t i = 0; agree && i < scan->count; i++)
        agree = scan_has(other, &scan->files[i]);
    return agree;
}

static void scan_file(const char *path, void *scan)
{
    AUTO_FREE char *id = path_stem(path);
    struct problem *problem;
    struct error err;

    if (!problem_load(path, &problem, &err)) {
        scan_put(scan, id, path, NULL, NULL, err.message);
        return;
    }

    AUTO_JSON cJSON *packed = problem_pack_whole(problem);
    AUTO_FREE char *text = json_print(packed);

    scan_put(scan, id, path, text, problem_version(problem), NULL);
    problem_free(problem);
}

static bool scan_folders(const struct watcher *watcher, struct scan *scan, struct error *err)
{
    for (size_t i = 0; i < watcher->settings.folder_count; i++) {
        if (!library_visit_folder(watcher->settings.folders[i], scan_file, scan, err))
            return false;
    }
    return true;
}

/* Tells the store of each new or changed file that the previous scan saw too. */
static bool record_changed(struct watcher *watcher, const struct scan *scan, struct error *err)
{
    const struct watcher_settings *settings = &watcher->settings;
    bool at_start = !watcher->queue;

    for (size_t i = 0; i < scan->count; i++) {
        const struct problem_file *file = &scan->files[i];
        struct new_revision revision = {
            file->id,
            file->packed,
            file->version,
            file->error,
            file->path,
            .trusted = at_start && !problem_set_is_built_in(settings->problems, file->id)};

        if (scan_has(&watcher->recorded, file) || !scan_has(&watcher->previous, file))
            continue;
        if (file->error)
            log_message(LEVEL_WARNING, "problem_refused", "skipping a problem's file: %s",
                        file->error);
        if (!revision_add_file(settings->store, &revision, err))
            return false;

        scan_copy_file(&watcher->recorded, file);
        watcher->needs_refresh = true;
    }
    return true;
}

/* Likewise of each file that is gone. */
static bool record_gone(struct watcher *watcher, const struct scan *scan, struct error *err)
{
    for (size_t i = watcher->recorded.count; i-- > 0;) {
        struct problem_file *file = &watcher->recorded.files[i];
        bool found;

        if (scan_find(scan, file->id) || scan_find(&watcher->previous, file->id))
            continue;
        if (!revisions_withdraw(watcher->settings.store, file->id, ORIGIN_FOLDER, &found, err))
            return false;

        scan_remove(&watcher->recorded, file);
        watcher->needs_refresh = true;
    }
    return true;
}

static bool take_in(struct watcher *watcher, const struct scan *scan, struct error *err)
{
    if (!record_changed(watcher, scan, err) || !record_gone(watcher, scan, err))
        return false;
    if (!watcher->needs_refresh)
        return true;
    if (!problem_set_refresh(watcher->settings.problems, err))
        return false;

    watcher->needs_refresh = false;
    if (watcher->queue)
        queue_announce(watcher->queue);
    return true;
}

static void set_trouble(struct watcher *watcher, const char *trouble)
{
    if (trouble && g_strcmp0(trouble, watcher->trouble) != 0)
        log_message(LEVEL_WARNING, "problem_refused", "the problems stay as they are: %s", trouble);

    pthread_mutex_lock(&watcher->lock);
    free(watcher->trouble);
    watcher->trouble = g_strdup(trouble);
    pthread_mutex_unlock(&watcher->lock);
}

static void *watch(void *context)
{
    struct watcher *watcher = context;
    int pause = SCAN_MILLISECONDS;

    while (!descriptor_is_ready(watcher->stop_event, pause)) {
        struct scan scan = {0};
        struct error err;
        bool taken = scan_folders(watcher, &scan, &err) && take_in(watcher, &scan, &err);
        bool has_doubts = taken && !scans_agree(&scan, &watcher->recorded);

        /* A scan that has failed may be incomplete, so it must confirm no change. */
        if (!taken) {
            scan_free(&scan);
            for (size_t i = 0; i < watcher->recorded.count; i++)
                scan_copy_file(&scan, &watcher->recorded.files[i]);
        }
        scan_free(&watcher->previous);
        watcher->previous = scan;

        set_trouble(watcher, taken ? NULL : err.message);
        pause = has_doubts ? CONFIRM_MILLISECONDS : SCAN_MILLISECONDS;
    }
    return NULL;
}

/* The store may know of files that went while no server was running. */
static bool recall_files(struct watcher *watcher, struct error *err)
{
    AUTO_FREE struct revision *revisions = NULL;
    size_t count;

    if (!revisions_read_latest(watcher->settings.store, &revisions, &count, err))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (revisions[i].origin == ORIGIN_FOLDER)
            scan_put(&watcher->recorded, revisions[i].problem, NULL, NULL, NULL, NULL);
    }
    return true;
}

bool watcher_create(const struct watcher_settings *settings, struct watcher **out,
                    struct error *err)
{
    struct watcher *watcher = xcalloc(1, sizeof *watcher);

    watcher->settings = *settings;
    watcher->needs_refresh = true;
    watcher->stop_event = -1;
    pthread_mutex_init(&watcher->lock, NULL);

    if (!recall_files(watcher, err) || !scan_folders(watcher, &watcher->previous, err) ||
        !take_in(watcher, &watcher->previous, err)) {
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
    scan_free(&watcher->previous);
    scan_free(&watcher->recorded);
    free(watcher->trouble);
    free(watcher);
}

char *watcher_trouble(struct watcher *watcher)
{
    pthread_mutex_lock(&watcher->lock);
    char *trouble = g_strdup(watcher->trouble);
    pthread_mutex_unlock(&watcher->lock);
    return trouble;
}

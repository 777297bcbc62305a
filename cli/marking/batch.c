#include "cli/marking/batch.h"

#include "cli/terminal/terminal.h"
#include "runner/core/source.h"
#include "runner/worker/pool.h"
#include "server/display/display.h"

#include <pthread.h>
#include <stdatomic.h>

/* A worker may die of something other than its file, so a file gets a second one. */
#define ATTEMPT_LIMIT 2

struct batch {
    const struct batch_settings *settings;
    struct graded_folder *folder;
    atomic_size_t taken;

    pthread_mutex_t lock; /* for `done`, and the status line */
    int done;
};

static struct result *grade_job(struct slot *slot, const struct job *job)
{
    struct job_attempt attempt = slot_run(slot, job);

    for (int tries = 1; !attempt.result && tries < ATTEMPT_LIMIT; tries++)
        attempt = slot_run(slot, job);
    if (attempt.result)
        return attempt.result;
    return result_of_failure(problem_id(job->problem), slot_device(slot), attempt.failure.message);
}

static void grade_file(struct slot *slot, const struct batch_settings *settings,
                       struct graded_file *graded)
{
    const char *path = graded->file.path;
    AUTO_FREE char *file_name = source_display_name(path);
    AUTO_FREE char *source = NULL;
    struct error err;

    if ((!graded->problem && !library_guess(settings->library, path, &graded->problem, &err)) ||
        !handed_in_read(path, &source, &err)) {
        graded->error = xstrdup(err.message);
        return;
    }

    struct job job = {graded->problem, source, file_name,
                      .sibling = library_sibling(settings->library, graded->problem)};
    graded->result = grade_job(slot, &job);
}

static bool feed(void *context, struct slot *slot)
{
    struct batch *batch = context;
    size_t index = batch->taken++;

    if (index >= batch->folder->count)
        return false;

    struct graded_file *graded = &batch->folder->files[index];
    grade_file(slot, batch->settings, graded);

    AUTO_FREE char *headline =
        graded->result ? display_headline(graded->result) : xstrdup("Not graded");
    AUTO_FREE char *line = xformat("%s: %s", graded->file.name, headline);
    pthread_mutex_lock(&batch->lock);
    status_show_progress(++batch->done, (int)batch->folder->count, line);
    pthread_mutex_unlock(&batch->lock);
    return true;
}

bool batch_grade(const struct batch_settings *settings, struct graded_folder *out,
                 struct error *err)
{
    struct batch batch = {settings, out, .lock = PTHREAD_MUTEX_INITIALIZER};
    AUTO_FREE struct handed_in *files = NULL;
    struct pool *pool;

    if (!handed_in_find(settings->folder, &files, &out->count, err))
        return false;

    out->files = xcalloc(out->count, sizeof *out->files);
    for (size_t i = 0; i < out->count; i++)
        out->files[i] = (struct graded_file){files[i], settings->problem};

    struct pool_settings pool_settings = {
        .use = POOL_BATCH,
        .device = settings->device,
        .worker_count = settings->worker_count,
        .job_count = (int)out->count,
        .timeout = DEFAULT_WORKER_TIMEOUT,
        .name = "local",
        .feed = feed,
        .context = &batch,
    };
    if (!pool_create(&pool_settings, &pool, err))
        return false;

    AUTO_FREE char *line = xformat("graded, %d at a time", pool_size(pool));
    status_show_progress(0, (int)out->count, line);

    /* Any one slot can grade them all, so it matters only if no thread could be started. */
    bool started = pool_start(pool, err);
    pool_join(pool);
    pool_free(pool);
    status_clear();
    return started || batch.done > 0;
}

void graded_folder_free(struct graded_folder *folder)
{
    for (size_t i = 0; i < folder->count; i++) {
        free(folder->files[i].file.path);
        result_free(folder->files[i].result);
        free(folder->files[i].error);
    }
    free(folder->files);
}

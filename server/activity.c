#include "server/activity.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

struct grading {
    int64_t id;
    struct progress progress;
};

struct activity {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct grading *gradings;
    size_t count;
    uint64_t moves;
    bool stopped;
};

struct activity *activity_create(void)
{
    struct activity *activity = xcalloc(1, sizeof *activity);

    pthread_mutex_init(&activity->lock, NULL);
    pthread_cond_init(&activity->changed, NULL);
    return activity;
}

static void publish_and_unlock(struct activity *activity)
{
    pthread_cond_broadcast(&activity->changed);
    pthread_mutex_unlock(&activity->lock);
}

void activity_stop(struct activity *activity)
{
    pthread_mutex_lock(&activity->lock);
    activity->stopped = true;
    publish_and_unlock(activity);
}

void activity_free(struct activity *activity)
{
    pthread_cond_destroy(&activity->changed);
    pthread_mutex_destroy(&activity->lock);
    free(activity->gradings);
    free(activity);
}

/* With the lock held. */
static struct grading *find(const struct activity *activity, int64_t id)
{
    for (size_t i = 0; i < activity->count; i++) {
        if (activity->gradings[i].id == id)
            return &activity->gradings[i];
    }
    return NULL;
}

void activity_begin(struct activity *activity, int64_t id)
{
    pthread_mutex_lock(&activity->lock);
    if (id) {
        activity->gradings =
            xrealloc(activity->gradings, activity->count + 1, sizeof *activity->gradings);
        activity->gradings[activity->count++] = (struct grading){id};
    }
    activity->moves++;
    publish_and_unlock(activity);
}

void activity_report(struct activity *activity, int64_t id, const struct progress *progress)
{
    pthread_mutex_lock(&activity->lock);
    struct grading *grading = find(activity, id);
    if (grading)
        grading->progress = *progress;
    publish_and_unlock(activity);
}

void activity_end(struct activity *activity, int64_t id)
{
    pthread_mutex_lock(&activity->lock);
    struct grading *grading = find(activity, id);
    if (grading)
        *grading = activity->gradings[--activity->count];
    activity->moves++;
    publish_and_unlock(activity);
}

/* With the lock held. */
static struct moment current_moment(const struct activity *activity, int64_t id)
{
    const struct grading *grading = find(activity, id);
    struct moment moment = {.moves = activity->moves};

    if (grading)
        moment.progress = grading->progress;
    return moment;
}

struct moment activity_look(struct activity *activity, int64_t id)
{
    pthread_mutex_lock(&activity->lock);
    struct moment moment = current_moment(activity, id);
    pthread_mutex_unlock(&activity->lock);
    return moment;
}

static bool has_changed(const struct activity *activity, int64_t id, const struct moment *since)
{
    struct moment now = current_moment(activity, id);

    return now.moves != since->moves || now.progress.done != since->progress.done ||
           !string_equal(now.progress.stage, since->progress.stage);
}

bool activity_wait(struct activity *activity, int64_t id, const struct moment *since,
                   double deadline)
{
    bool in_time = clock_seconds() < deadline;

    pthread_mutex_lock(&activity->lock);
    while (in_time && !activity->stopped && !has_changed(activity, id, since))
        in_time = clock_wait_until(&activity->changed, &activity->lock, deadline);
    in_time &= !activity->stopped;
    pthread_mutex_unlock(&activity->lock);
    return in_time;
}

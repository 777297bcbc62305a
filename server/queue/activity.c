#include "server/queue/activity.h"

#include "base/clock.h"
#include "base/list.h"
#include "base/memory.h"

#include <math.h>

/* Submissions share these by id. The first is for the id 0. */
#define CHANNEL_COUNT 256

/* Each task moves every queued submission up. Their watchers hear of that once in this time, each
 * at a phase of its own, so that hundreds never ask at once. */
#define ROUND_SECONDS 1.0
#define GOLDEN_RATIO 1.618033988749895 /* its multiples spread evenly */

struct channel {
    pthread_cond_t changed;
    uint64_t events;
};

struct running {
    int64_t id;
    struct progress progress;
};

struct activity {
    pthread_mutex_t lock;
    struct channel channels[CHANNEL_COUNT];
    struct channel work;
    struct running *running;
    size_t count;
    bool stopped;
};

struct activity *activity_create(void)
{
    struct activity *activity = xcalloc(1, sizeof *activity);

    pthread_mutex_init(&activity->lock, NULL);
    pthread_cond_init(&activity->work.changed, NULL);
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        pthread_cond_init(&activity->channels[i].changed, NULL);
    return activity;
}

static struct channel *channel_of(struct activity *activity, int64_t id)
{
    return &activity->channels[id ? 1 + (uint64_t)id % (CHANNEL_COUNT - 1) : 0];
}

/* This and the next, with the lock held. */
static void publish(struct channel *channel)
{
    channel->events++;
    pthread_cond_broadcast(&channel->changed);
}

static void publish_move(struct activity *activity, int64_t id)
{
    publish(channel_of(activity, 0));
    if (id)
        publish(channel_of(activity, id));
}

void activity_stop(struct activity *activity)
{
    pthread_mutex_lock(&activity->lock);
    activity->stopped = true;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        publish(&activity->channels[i]);
    pthread_mutex_unlock(&activity->lock);
}

void activity_free(struct activity *activity)
{
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        pthread_cond_destroy(&activity->channels[i].changed);
    pthread_cond_destroy(&activity->work.changed);
    pthread_mutex_destroy(&activity->lock);
    free(activity->running);
    free(activity);
}

/* With the lock held. */
static struct running *find(const struct activity *activity, int64_t id)
{
    for (size_t i = 0; i < activity->count; i++) {
        if (activity->running[i].id == id)
            return &activity->running[i];
    }
    return NULL;
}

void activity_begin(struct activity *activity, int64_t id)
{
    pthread_mutex_lock(&activity->lock);
    if (id)
        APPEND(activity->running, activity->count)->id = id;
    publish_move(activity, id);
    pthread_mutex_unlock(&activity->lock);
}

void activity_report(struct activity *activity, int64_t id, const struct progress *progress)
{
    pthread_mutex_lock(&activity->lock);
    struct running *running = find(activity, id);
    if (running) {
        running->progress = *progress;
        publish(channel_of(activity, id));
    }
    pthread_mutex_unlock(&activity->lock);
}

void activity_end(struct activity *activity, int64_t id)
{
    pthread_mutex_lock(&activity->lock);
    struct running *running = find(activity, id);
    if (running)
        *running = activity->running[--activity->count];
    publish_move(activity, id);
    pthread_mutex_unlock(&activity->lock);
}

void activity_announce_work(struct activity *activity)
{
    pthread_mutex_lock(&activity->lock);
    publish(&activity->work);
    pthread_mutex_unlock(&activity->lock);
}

uint64_t activity_count_announcements(struct activity *activity)
{
    pthread_mutex_lock(&activity->lock);
    uint64_t count = activity->work.events;
    pthread_mutex_unlock(&activity->lock);
    return count;
}

void activity_await_work(struct activity *activity, uint64_t announcements)
{
    pthread_mutex_lock(&activity->lock);
    while (activity->work.events == announcements)
        pthread_cond_wait(&activity->work.changed, &activity->lock);
    pthread_mutex_unlock(&activity->lock);
}

struct moment activity_look(struct activity *activity, int64_t id)
{
    pthread_mutex_lock(&activity->lock);
    const struct running *running = find(activity, id);
    struct moment moment = {channel_of(activity, 0)->events, channel_of(activity, id)->events};

    if (running)
        moment.progress = running->progress;
    pthread_mutex_unlock(&activity->lock);
    return moment;
}

static double next_round(int64_t id)
{
    double phase = fmod((double)id * GOLDEN_RATIO, 1);

    return (floor(clock_seconds() / ROUND_SECONDS - phase) + 1 + phase) * ROUND_SECONDS;
}

bool activity_wait(struct activity *activity, int64_t id, const struct moment *since,
                   double deadline)
{
    struct channel *channel = channel_of(activity, id);
    bool changed = false;

    pthread_mutex_lock(&activity->lock);
    while (!changed && !activity->stopped && clock_seconds() < deadline) {
        changed = channel->events != since->events;
        if (!changed &&
            !clock_wait_until(&channel->changed, &activity->lock, fmin(next_round(id), deadline)))
            changed = channel_of(activity, 0)->events != since->moves;
    }
    changed &= !activity->stopped;
    pthread_mutex_unlock(&activity->lock);
    return changed;
}

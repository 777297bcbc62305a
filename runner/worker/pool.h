/* This machine's workers, for `judge serve` and `judge worker` alike: some on each visible GPU, or
 * on the emulator. Each has a lane: a thread that feeds it, replaces it if it dies or hangs, and
 * keeps jobs from it while its device is bad. */
#pragma once

#include "runner/worker/client.h"
#include "runner/worker/status.h"

struct pool;
struct lane;

struct pool_settings {
    enum device_choice device;
    int worker_count; /* for each device; 0 for as many as suit the machine */
    int timeout;      /* as a worker's */
    const char *name; /* the workers are NAME-1, NAME-2 and so on */

    /* Called over and over in the thread of a lane that can work. Runs a job, or waits for one. */
    void (*feed)(void *context, struct lane *lane);

    /* Called on every change, one call at a time. It may not use the pool. */
    void (*hear)(void *context, const struct worker_status *report);
    void *context;
};

/* Finds the devices. Fails if this machine cannot grade at all. */
bool pool_create(const struct pool_settings *settings, struct pool **out, struct error *err);
bool pool_start(struct pool *pool, struct error *err);

/* Lets the lanes finish the jobs in hand, and end. */
void pool_drain(struct pool *pool);
bool pool_has_ended(struct pool *pool);

/* Breaks off the jobs in hand, and waits for the lanes, whose feeds must return. */
void pool_stop(struct pool *pool);
void pool_free(struct pool *pool);

/* The first GPU, or the emulator. */
const struct device *pool_device(const struct pool *pool);
int pool_size(const struct pool *pool);

/* Has every lane's report heard again. */
void pool_repeat_reports(struct pool *pool);

/* The rest is for a lane's own thread. */

int lane_index(const struct lane *lane);
const char *lane_name(const struct lane *lane);
const struct device *lane_device(const struct lane *lane);

/* False, at once, if the pool is stopping. */
bool lane_pause(struct lane *lane, double seconds);

/* Says which task the lane has in hand; "" for none. */
void lane_hold(struct lane *lane, const char *ticket, int delivery);

enum attempt {
    ATTEMPT_DONE,
    ATTEMPT_DIED, /* the worker did, or hung, and the job may be why */
    ATTEMPT_VOID, /* the device is bad or the pool is stopping, which is not the job's doing */
};

/* Gives a result only with ATTEMPT_DONE and for a job with a source. Otherwise `err` says why. */
enum attempt lane_run(struct lane *lane, const struct job *job, cJSON **result, struct error *err);

/* This machine's workers, for `judge serve`, `judge worker` and `judge grade` alike. Each worker is
 * in a slot: a thread that feeds it jobs, and replaces it if it dies or hangs. */
#pragma once

#include "runner/worker/client.h"
#include "runner/worker/status.h"

struct pool;
struct slot;

enum pool_use {
    /* Uses every visible GPU. A slot whose device goes bad is faulty, and is fed no job until its
     * worker has passed a test. */
    POOL_SERVICE,

    /* Uses only the first GPU, so that times can be compared. Someone is waiting for the end, so no
     * slot is ever faulty: a job that cannot be run fails. */
    POOL_BATCH,
};

struct pool_settings {
    enum pool_use use;
    enum device_choice device;
    int worker_count; /* for each device; 0 for as many as suit the machine */
    int job_count;    /* of a batch, which needs no more workers than that */
    int timeout;      /* as a worker's */
    const char *name; /* the workers are NAME-1, NAME-2 and so on */

    /* Called over and over in the thread of a slot that can work, until it gives false. It runs a
     * job, or waits for one. */
    bool (*feed)(void *context, struct slot *slot);

    /* Called on every change, one call at a time. It may not use the pool, and may be NULL. */
    void (*hear)(void *context, const struct worker_status *status);
    void *context;
};

/* Finds the devices. Fails if this machine cannot grade at all. */
bool pool_create(const struct pool_settings *settings, struct pool **out, struct error *err);
bool pool_start(struct pool *pool, struct error *err);

/* Lets the slots finish the jobs in hand, and end. */
void pool_drain(struct pool *pool);
bool pool_has_ended(struct pool *pool);

/* Each waits for the slots, whose feeds must return. The second breaks off the jobs in hand. */
void pool_join(struct pool *pool);
void pool_stop(struct pool *pool);
void pool_free(struct pool *pool);

/* The first GPU, or the emulator. */
const struct device *pool_device(const struct pool *pool);
int pool_size(const struct pool *pool);

/* Has every slot's status heard again. */
void pool_repeat_statuses(struct pool *pool);

/* What came of one try at a job. */
struct job_attempt {
    enum {
        ATTEMPT_DONE,
        ATTEMPT_DIED, /* the worker died or hung, and the job may be the cause */
        ATTEMPT_VOID, /* the device is bad or the pool is stopping, which is not the job's doing */
        ATTEMPT_EXHAUSTED, /* it died, and the broker has used up the job's tries */
    } end;
    struct result *result; /* only if it is done and the job has a source; the holder's to free */
    struct error failure;  /* why it is not done */
    const char *worker;    /* its name, for the log; NULL if no worker is to be named */
    double seconds;
};

/* The rest is for a slot's own thread. */

int slot_index(const struct slot *slot);
const char *slot_name(const struct slot *slot);
const struct device *slot_device(const struct slot *slot);

/* False, at once, if the pool is stopping. */
bool slot_pause(struct slot *slot, double seconds);

/* Says which task the slot has in hand; "" for none. */
void slot_hold(struct slot *slot, const char *ticket, int delivery);

struct job_attempt slot_run(struct slot *slot, const struct job *job);

/* Runs the schedule's tasks. Each worker process has a thread here that feeds it, replaces it if it
 * dies, and hands its results back. */
#pragma once

#include "runner/device.h"
#include "runner/job.h"
#include "server/schedule.h"

struct queue;

struct queue_settings {
    struct schedule *schedule;
    enum device_choice device;
    int worker_count; /* 0 for as many as suit the machine */
    log_function *log;
};

bool queue_start(const struct queue_settings *settings, struct queue **out, struct error *err);

/* Ends the workers and every wait. Unfinished jobs stay on disk for the next start. */
void queue_stop(struct queue *queue);

/* After queue_stop, once no other thread uses the queue. */
void queue_free(struct queue *queue);

const struct device *queue_device(const struct queue *queue);

/* Tells the workers that the schedule may have more for them. */
void queue_announce(struct queue *queue);

/* A moment in one submission's life. Take it before reading the submission from the store, and no
 * change can then be missed. With the id 0, it serves to wait for any task to start or end. */
struct queue_moment {
    uint64_t moves;           /* how often any job has changed its status */
    struct progress progress; /* its stage is empty unless a worker has reported */
};

struct queue_moment queue_look(struct queue *queue, int64_t id);

/* Waits until the submission may have changed. False at the clock_seconds() deadline, or when the
 * queue stops. */
bool queue_wait(struct queue *queue, int64_t id, const struct queue_moment *since, double deadline);

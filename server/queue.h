/* Runs the schedule's tasks. Each worker process has a thread here that feeds it, replaces it if it
 * dies, and hands its results back. */
#pragma once

#include "runner/device.h"
#include "runner/job.h"
#include "server/activity.h"
#include "server/schedule.h"

struct queue;

struct queue_settings {
    struct schedule *schedule;
    struct activity *activity;
    enum device_choice device;
    int worker_count; /* 0 for as many as suit the machine */
};

bool queue_start(const struct queue_settings *settings, struct queue **out, struct error *err);

/* Ends the workers. Unfinished jobs stay on disk for the next start. */
void queue_stop(struct queue *queue);

/* After queue_stop, once no other thread uses the queue. */
void queue_free(struct queue *queue);

const struct device *queue_device(const struct queue *queue);

/* Tells the workers that the schedule may have more for them. */
void queue_announce(struct queue *queue);

/* [{"name", "device": its name, "state": "starting", "idle", "busy", "draining" or "faulty"}], with
 * "submission" for one that is grading one, and "trouble", a sentence, for a faulty one. */
cJSON *queue_workers(struct queue *queue);

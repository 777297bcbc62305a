/* Runs the schedule's tasks: on this machine's workers (fleet/pool.h), and through NATS on others'
 * (fleet/dispatcher.h). */
#pragma once

#include "runner/core/device.h"
#include "runner/job/job.h"
#include "server/nats/settings.h"
#include "server/queue/activity.h"
#include "server/queue/registry.h"

struct queue;

struct queue_settings {
    struct store *store;
    struct schedule *schedule;
    struct activity *activity;
    struct fleet_settings fleet;
};

bool queue_start(const struct queue_settings *settings, struct queue **out, struct error *err);

/* Ends this machine's workers. Unfinished jobs stay on disk for the next start. */
void queue_stop(struct queue *queue);

/* After queue_stop, once no other thread uses the queue. */
void queue_free(struct queue *queue);

/* The usual device: this machine's first or, with no workers here, as registry_wish_usual says.
 * Like every device from here, it lasts as long as the queue. */
const struct device *queue_device(const struct queue *queue);

/* [{"kind", "name", "usual", "workers": how many take jobs}] for the types of device on offer. */
cJSON *queue_devices(struct queue *queue);

/* One of those, by its name or as "gpu" or "cpu". Any other is an ERROR_INPUT that lists them. */
bool queue_find_device(struct queue *queue, const char *name, const struct device **out,
                       struct error *err);

/* Whether a choice of that device means the same as no choice, now and later. */
bool queue_stays_usual(struct queue *queue, const struct device *device);

/* Whether any worker takes the jobs for that device. */
bool queue_has_worker(struct queue *queue, const struct device *device);

/* Tells the workers that the schedule may have more for them. */
void queue_announce(struct queue *queue);

struct registry *queue_registry(const struct queue *queue);

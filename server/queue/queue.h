/* Runs the schedule's tasks on this machine's workers. nats/dispatcher.h does the same for those of
 * other machines. */
#pragma once

#include "server/queue/schedule.h"

#define NO_WORKERS (-1)

struct queue;

struct local_workers {
    enum device_choice device;
    int count;         /* for each device; 0 for as many as suit the machine; or NO_WORKERS */
    const char *usual; /* with NO_WORKERS, the wish for registry_wish_usual */
    int timeout;       /* the seconds after which a silent worker loses its job */
};

/* Finds the devices, and queues again the tasks that were running when the last server ended. */
bool queue_create(struct store *store, struct problem_set *problems, struct activity *activity,
                  const struct local_workers *workers, struct queue **out, struct error *err);
bool queue_start(struct queue *queue, struct error *err);

/* Ends this machine's workers. Unfinished jobs stay on disk for the next start. */
void queue_stop(struct queue *queue);

/* After queue_stop, once no other thread uses the queue. */
void queue_free(struct queue *queue);

/* The usual device: this machine's first or, with no workers here, as registry_wish_usual says.
 * Like every device from here, it lasts as long as the queue. */
const struct device *queue_device(const struct queue *queue);

/* A type of device that is on offer. */
struct offered_device {
    const struct device *device;
    bool is_usual;
    int workers; /* that take its jobs */
};

/* Gives them in order; false after the last. */
bool queue_offered_device(struct queue *queue, size_t index, struct offered_device *out);
cJSON *offered_device_to_json(const struct offered_device *offered);

/* Whether any worker takes the jobs for that device. */
bool queue_has_worker(struct queue *queue, const struct device *device);

/* Tells the workers that the schedule may have more for them. */
void queue_announce(struct queue *queue);

struct registry *queue_registry(const struct queue *queue);
const struct task_context *queue_task_context(const struct queue *queue);

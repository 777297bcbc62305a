/* The tasks that the server has handed to the broker, until each has a result. For one thread.
 *
 * A task travels under a ticket: its name and a digest of its job. So the server needs no record of
 * what it has sent. After a restart it knows a job or a result for its own by making the job again,
 * and does not mistake one from before a restored backup or a changed problem. */
#pragma once

#include "server/nats/jetstream.h"
#include "server/queue/registry.h"

struct flight;

struct flights {
    struct broker *broker;
    struct schedule *schedule;
    struct registry *registry;
    struct activity *activity;
    int timeout;

    /* Whether the broker has been up for long enough that silence is a worker's own. */
    bool is_steady;

    bool has_requeued; /* set when the schedule may have more; the owner clears it */
    struct flight *first;
};

/* The tasks stay as they are in the store, for the next start. */
void flights_free(struct flights *flights);

/* Takes the task, and publishes it. One that is too large for a message ends as a judge_error. */
bool flights_launch(struct flights *flights, struct task *task, const struct device *device,
                    struct error *err);

/* How many for that device no worker has in hand. */
int flights_waiting(struct flights *flights, const struct device *device);

void flights_hear(struct flights *flights, const struct worker_status *report);

/* Applies a message of the results' stream, which may hold anything. `*later` says that it cannot
 * be settled yet, and must come again. */
bool flights_receive(struct flights *flights, const natsMsg *message, bool *later,
                     struct error *err);

/* Takes up or removes the broker's jobs that the server does not know, and queues again those that
 * the broker has lost. */
bool flights_audit(struct flights *flights, struct error *err);

/* Settles those that no remote worker is left to take. Needs no broker. */
bool flights_review(struct flights *flights, struct error *err);

/* The tasks that the server has handed to the broker, until each has a result. For one thread.
 *
 * A task travels under a ticket: its name and a digest of its job. So the server needs no record of
 * what it has sent. After a restart it knows a job or a result for its own by making the job again,
 * and does not mistake one from before a restored backup or a changed problem. */
#pragma once

#include "server/nats/jetstream.h"
#include "server/queue/schedule.h"

struct pending_job;

struct pending_jobs {
    struct broker *broker;
    const struct task_context *context;
    struct registry *registry;
    int timeout;

    /* Whether the broker has been up for long enough that silence is a worker's own. */
    bool is_steady;

    struct pending_job *first;
};

/* The tasks stay as they are in the store, for the next start. */
void pending_free(struct pending_jobs *pending);

/* Takes the task, and publishes it. One that is too large for a message ends as a judge_error. */
bool pending_publish(struct pending_jobs *pending, struct task *task, const struct device *device,
                     struct error *err);

/* How many for that device no worker has in hand. */
int pending_count_waiting(struct pending_jobs *pending, const struct device *device);

void pending_hear(struct pending_jobs *pending, const struct worker_status *status);

/* Applies a message of the results' stream, which may hold anything. `*later` says that it cannot
 * be settled yet, and must come again. */
bool pending_receive(struct pending_jobs *pending, const natsMsg *message, bool *later,
                     struct error *err);

/* Takes up or removes the broker's jobs that the server does not know, and queues again those that
 * the broker has lost. */
bool pending_audit(struct pending_jobs *pending, struct error *err);

/* Settles those that no remote worker is left to take. Needs no broker. */
bool pending_review(struct pending_jobs *pending, struct error *err);

/* The server's end of NATS: one thread that hears workers' reports, publishes a task for each that
 * is idle, and collects the results. All other tasks wait in the store, which keeps their order. */
#pragma once

#include "server/nats/settings.h"
#include "server/queue/registry.h"

struct dispatcher;

struct dispatcher_settings {
    struct broker_settings broker; /* its strings must outlive the dispatcher */
    int timeout;                   /* the seconds after which a silent worker loses its job */
    struct schedule *schedule;
    struct registry *registry;
    struct activity *activity;

    /* Called when the schedule may have more for the server's own workers. */
    void (*on_requeue)(void *context);
    void *context;
};

/* First takes up the jobs and results that the broker has from the last start. A broker that does
 * not answer is tried again in the background; one that refuses is an error. */
bool dispatcher_start(const struct dispatcher_settings *settings, struct dispatcher **out,
                      struct error *err);

/* Jobs stay with the broker and the workers. */
void dispatcher_stop(struct dispatcher *dispatcher);
void dispatcher_free(struct dispatcher *dispatcher);

/* Says, from any thread, that the schedule may have more. */
void dispatcher_announce(struct dispatcher *dispatcher);

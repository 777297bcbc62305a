/* The server's end of NATS: one thread that hears workers' statuses, publishes a task for each that
 * is idle, and collects the results. All other tasks wait in the store, which keeps their order. */
#pragma once

#include "server/nats/settings.h"

struct dispatcher;

/* First takes up the jobs and results that the broker has from the last start. A broker that does
 * not answer is tried again in the background; one that refuses is an error. */
bool dispatcher_start(const struct fleet_settings *settings, struct queue *queue,
                      struct dispatcher **out, struct error *err);

/* Jobs stay with the broker and the workers. Accepts NULL. */
void dispatcher_destroy(struct dispatcher *dispatcher);

/* The server's knowledge of its workers, here and elsewhere, and of the types of device on offer.
 * Any thread may use it. A type stays on offer when its last worker leaves, and a pointer to one
 * lasts as long as the registry. */
#pragma once

#include "runner/worker/status.h"
#include "server/queue/activity.h"
#include "server/store/store.h"

struct registry;

struct registry *registry_create(struct store *store, struct activity *activity);
void registry_free(struct registry *registry);

/* Makes that type the usual one for good. Before any other is offered. */
void registry_fix_usual(struct registry *registry, const struct device *device);

/* For a server with no device of its own. `wish` is a type's name or "cpu"; or "gpu" for the first
 * type of GPU to come; or "auto", for which the emulator serves until one does. */
void registry_wish_usual(struct registry *registry, const char *wish);

/* Offers the types that other machines have had in the last 30 days, in the order that they
 * first came. */
bool registry_recall(struct registry *registry, struct error *err);

/* Never NULL: a nameless GPU stands in while no type is the usual one. */
const struct device *registry_usual(struct registry *registry);

/* Whether it is the usual type, and no other will take its place. */
bool registry_stays_usual(struct registry *registry, const struct device *device);

/* The types on offer, in order; NULL after the last. */
const struct device *registry_device_at(struct registry *registry, size_t index);

/* By its name, or "gpu" or "cpu". An error lists those on offer. */
bool registry_find_device(struct registry *registry, const char *name, const struct device **out,
                          struct error *err);

/* Takes in a status, logs what is new in it, and passes its progress on. True if the worker is
 * new, or has another state or task. */
bool registry_hear(struct registry *registry, const struct worker_status *status, bool is_remote);

/* Drops the remote workers that have not been heard for that long. */
void registry_expire(struct registry *registry, double seconds);

/* The workers of a type that take jobs, or soon will. */
struct worker_count {
    int local;
    int remote;
    int remote_idle;
};

struct worker_count registry_count(struct registry *registry, const struct device *device);

/* Whether a remote worker has that task in hand. */
bool registry_is_held(struct registry *registry, const char *ticket);

/* A copy of each worker's status, the caller's to free. */
struct worker_status *registry_workers(struct registry *registry, size_t *count);

/* Logs a worker's coming, going, draining, fault or recovery. `before` is NULL for a new one. */
void registry_log_change(const struct worker_status *before, const struct worker_status *now);

/* The server's knowledge of its workers, here and elsewhere, and of the types of device on offer.
 * Any thread may use it. A type stays on offer when its last worker leaves, and a pointer to one
 * lasts as long as the roster. */
#pragma once

#include "server/activity.h"
#include "server/fleet/report.h"
#include "server/schedule.h"

struct roster;

struct roster *roster_create(struct store *store, struct activity *activity);
void roster_free(struct roster *roster);

/* Makes that type the usual one for good. Before any other is offered. */
void roster_fix_usual(struct roster *roster, const struct device *device);

/* For a server with no device of its own. `wish` is a type's name or "cpu"; or "gpu" for the first
 * type of GPU to come; or "auto", for which the emulator serves until one does. */
void roster_wish_usual(struct roster *roster, const char *wish);

/* Offers the types that other machines have had lately. */
bool roster_recall(struct roster *roster, struct error *err);

/* Never NULL: a nameless GPU stands in while no type is the usual one. */
const struct device *roster_usual(struct roster *roster);

/* Whether it is the usual type, and no other will take its place. */
bool roster_stays_usual(struct roster *roster, const struct device *device);

/* The types on offer, in order; NULL after the last. */
const struct device *roster_device_at(struct roster *roster, size_t index);

/* By its name, or "gpu" or "cpu". An error lists those on offer. */
bool roster_find_device(struct roster *roster, const char *name, const struct device **out,
                        struct error *err);

/* schedule_next for a worker with that device. */
bool roster_next_task(struct roster *roster, struct schedule *schedule, const struct device *device,
                      struct task **out, struct error *err);

/* Takes in a report, logs what is new in it, and passes its progress on. True if the worker is
 * new, or has another state or task. */
bool roster_hear(struct roster *roster, const struct report *report, bool is_remote);

/* Drops the remote workers that have not been heard for that long. */
void roster_expire(struct roster *roster, double seconds);

/* The workers of a type that take jobs, or soon will. */
struct headcount {
    int local;
    int remote;
    int remote_idle;
};

struct headcount roster_count(struct roster *roster, const struct device *device);

/* Whether a remote worker has that task in hand. */
bool roster_is_held(struct roster *roster, const char *ticket);

/* As queue_workers and queue_devices. */
cJSON *roster_workers(struct roster *roster);
cJSON *roster_devices(struct roster *roster);

/* Logs a worker's coming, going, draining, fault or recovery. `before` is NULL for a new one. */
void roster_log_change(const struct report *before, const struct report *now);

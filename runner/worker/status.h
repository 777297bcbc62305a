/* What a worker says of itself, whether it is the server's own or on another machine. */
#pragma once

#include "runner/core/device.h"
#include "runner/job/job.h"

#define TICKET_SIZE 80

enum worker_state {
    WORKER_STARTING,
    WORKER_IDLE,
    WORKER_BUSY,
    WORKER_DRAINING,
    WORKER_FAULTY,
    WORKER_GONE,
};

struct worker_status {
    char name[96];
    char device[128]; /* empty until its device has been found */
    enum worker_state state;
    char trouble[512];        /* of a faulty one */
    char ticket[TICKET_SIZE]; /* starts with the name of the task in hand; or empty */
    int delivery;             /* how often the broker has handed that task out */
    struct progress progress;
};

const char *worker_state_name(enum worker_state state);

/* What a worker with that device must have in common with the server: the release and, for the
 * emulator, the timing model. */
const char *worker_release(const char *device);

cJSON *worker_status_pack(const struct worker_status *status);

/* False for what is no status. A worker of another release comes out as faulty, with no device. */
bool worker_status_unpack(const cJSON *packed, struct worker_status *out);

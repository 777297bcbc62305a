/* Times work on the default stream. One lap is:
 *
 *     hold, start event, the work, stop event, password
 *
 * `hold` keeps the device waiting until all of the lap is enqueued. Kernels can reach the memory in
 * which the events keep their times, so the host also watches, on its own clock, for a random
 * password. A lap takes at least as long as that shows. Code is within their reach too, so the
 * password is written by the stream itself, and the kernels that run before a lap can be renewed.
 *
 * Each function returns an enum driver_status. */
#pragma once

#include "runner/gpu/driver.h"
#include "runner/gpu/signals.h"

/* Starts as {0}. */
struct stopwatch {
    const void *kernels;
    struct gpu_module *module;
    struct gpu_function *hold;
    struct gpu_function *fill;
    struct gpu_function *evict;
    struct gpu_event *start;
    struct gpu_event *stop;
    volatile struct signals *signals;

    uint64_t eviction_buffer; /* holds zeros */
    uint64_t eviction_bytes;
    uint32_t blocks; /* enough to fill the device */

    double empty_us;  /* what the events give for a lap with no work */
    double signal_us; /* how much longer the host sees a lap last than the events do */

    uint64_t password;
    double released_at; /* by clock_seconds() */
    double running_at;  /* when the lap was last known not to have ended */
};

struct lap {
    double us;
    double events_us; /* less than `us` if the host's clock overruled the events */
};

/* The size of the buffer that evicts an L2 of this size. */
uint64_t stopwatch_eviction_bytes(uint64_t cache_bytes);

/* Loads the compiled timing_kernels.cu, which must last, and measures what a lap costs by itself.
 * Call it before any kernel of a user's has run. */
int stopwatch_open(struct stopwatch *watch, const void *kernels);

/* Loads the kernels again, in case one of a user's has changed them. */
int stopwatch_renew(struct stopwatch *watch);

/* Enqueues what cuMemsetD32 would, but by one of those kernels: the driver's cannot be renewed. */
int stopwatch_fill(struct stopwatch *watch, uint64_t address, uint64_t bytes, uint32_t word);

/* Allocates the eviction buffer, unless it exists, or frees it. */
int stopwatch_take_buffer(struct stopwatch *watch);
int stopwatch_drop_buffer(struct stopwatch *watch);

/* Enqueues what leaves L2 with nothing of use in it. It needs the buffer. */
int stopwatch_evict(struct stopwatch *watch);

/* Enqueues the beginning of a lap, on an idle or evicting device. */
int stopwatch_arm(struct stopwatch *watch);

/* Lets the lap begin. This may come before or after stopwatch_stop. */
int stopwatch_release(struct stopwatch *watch);

/* Enqueues the end of the lap. */
int stopwatch_stop(struct stopwatch *watch);

/* Waits until the lap has ended and the device is idle. */
int stopwatch_read(struct stopwatch *watch, struct lap *out);

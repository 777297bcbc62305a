/* A process that outlives its owner, to kill the sandboxes that the owner had no time to.
 *
 * A death signal ends nearly all of them, but bubblewrap's inner process asks for its own only
 * late in its start, and waits for ever if the outer one dies before that. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* One for this process, which must have one thread. If the process ends without reaper_stop,
 * the reaper kills its sandboxes, removes their cgroups and then calls `tidy`. */
bool reaper_start(void (*tidy)(void), struct error *err);
void reaper_stop(void);

/* For sandbox.c. They do nothing without a reaper. */
void reaper_watch(pid_t group);
void reaper_forget(pid_t group);

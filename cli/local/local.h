/* What the commands that grade on this machine have in common. */
#pragma once

#include "cli/command/invocation.h"
#include "runner/core/device.h"
#include "runner/job/job.h"
#include "runner/problem/library.h"

#define WORKER_LIMIT 64

/* The built-in problems and those of --problems. Warns of each broken file. */
bool local_library(const struct invocation *invocation, struct library **out, struct error *err);
void library_cleanup(struct library **library);

#define AUTO_LIBRARY __attribute__((cleanup(library_cleanup)))

/* The problem that -p names, or else the one that the file's path does. */
bool local_problem(const struct invocation *invocation, const struct library *library,
                   const char *path, const struct problem **out, struct error *err);

/* The choice of --device. */
bool local_device(const struct invocation *invocation, enum device_choice *out, struct error *err);

/* Shows a grading's progress if standard error is a terminal, after `subject` unless it is NULL. */
struct progress_listener local_progress(const char *subject);

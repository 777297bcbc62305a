/* A grader in a child process, safe to start and use from any thread (one thread at a time). It
 * ends, with all that it started, when its owner stops it or dies. */
#pragma once

#include "runner/core/result.h"
#include "runner/job/job.h"

struct worker;

#define DEFAULT_WORKER_TIMEOUT 30

struct worker_settings {
    enum device_choice device;
    const char *card; /* its CUDA_VISIBLE_DEVICES; NULL for this process's */
    int timeout;      /* the seconds for which its process may be stopped, as by SIGSTOP */
    int turn_timeout; /* the seconds for which it may wait for its card; 0 for no limit */
};

/* Returns once the worker can take a job, or with grader_create's error. */
bool worker_start(const struct worker_settings *settings, struct worker **out, struct error *err);
void worker_stop(struct worker *worker);

const struct device *worker_device(const struct worker *worker);

/* As grader_run; or for a job with no source as grader_prepare, which gives no result. False means
 * that the worker died, hung or was interrupted: stop it and start another. */
bool worker_run(struct worker *worker, const struct job *job, struct progress_listener listener,
                struct result **result, struct error *err);

/* Grades a kernel that is known to be right. False, with the reason, unless it is accepted. */
bool worker_test(struct worker *worker, struct error *err);

/* Makes a running or later call fail at once. The only call that another thread may make. */
void worker_interrupt(struct worker *worker);

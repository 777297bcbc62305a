/* Grades jobs in this process, one at a time. It forks sandboxes, so the process must have one
 * thread: a threaded program uses worker.h. */
#pragma once

#include "base/json.h"
#include "runner/device.h"
#include "runner/job.h"

struct grader;

/* Fails, saying what to do, without a toolkit, a sandbox or the device that was asked for. */
bool grader_create(enum device_choice choice, struct grader **out, struct error *err);
void grader_destroy(struct grader *grader);

const struct device *grader_device(const struct grader *grader);

/* Always gives a result, in bounded time; a failure of the judge is its `judge_error` verdict. */
cJSON *grader_run(struct grader *grader, const struct job *job, struct progress_listener listener);

/* Compiles the problem's reference ahead of its first job, which then finds it in the cache. */
bool grader_prepare(struct grader *grader, const struct problem *problem, struct error *err);

/* Grades jobs in this process, one at a time. It forks sandboxes, so the process must have one
 * thread: a threaded program uses client.h. */
#pragma once

#include "runner/core/device.h"
#include "runner/core/result.h"
#include "runner/job/job.h"

struct grader;

/* Fails, saying what to do, without a toolkit, a sandbox or the device that was asked for. */
bool grader_create(enum device_choice choice, struct grader **out, struct error *err);
void grader_destroy(struct grader *grader);

const struct device *grader_device(const struct grader *grader);

/* An ERROR_FULL if the disk has too little room to compile in. */
bool grader_make_room(struct grader *grader, struct error *err);

/* Always gives a result, in bounded time; a failure of the judge is its `judge_error` verdict. */
struct result *grader_run(struct grader *grader, const struct job *job,
                          struct progress_listener listener);

/* grader_run in its two halves, so that the result can be passed on between them. Until the second,
 * no one else can use the GPU. */
struct result *grader_grade(struct grader *grader, const struct job *job,
                            struct progress_listener listener);
void grader_tidy(struct grader *grader);

/* Opens the device ahead of the next job. False if the GPU is in use: try again later. */
bool grader_warm_up(struct grader *grader);

/* Compiles the problem's reference ahead of its first job, which then finds it in the cache. */
bool grader_prepare(struct grader *grader, const struct problem *problem, struct error *err);

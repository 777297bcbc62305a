/* What is being graded now, and waiting for that to change. Any thread may use it. */
#pragma once

#include "runner/job/job.h"

#include <stdint.h>

struct activity;

struct activity *activity_create(void);

/* Ends every activity_wait, now and later. */
void activity_stop(struct activity *activity);
void activity_free(struct activity *activity);

/* For whoever runs tasks: each after the store has the change. `id` is a submission's, or 0 for any
 * other task. A report on one that has not begun, or has ended, is dropped. */
void activity_begin(struct activity *activity, int64_t id);
void activity_report(struct activity *activity, int64_t id, const struct progress *progress);
void activity_end(struct activity *activity, int64_t id);

/* Tells idle workers that the schedule may have more for them. One who has found nothing to do
 * waits for the count of announcements to pass what it was before they looked. */
void activity_announce_work(struct activity *activity);
uint64_t activity_count_announcements(struct activity *activity);
void activity_await_work(struct activity *activity, uint64_t announcements);

/* A moment in one submission's life. Take it before reading the submission from the store, and no
 * change can then be missed. With the id 0, it serves to wait for any task to start or end. */
struct moment {
    uint64_t moves;           /* how often any task has begun or ended */
    uint64_t events;          /* how often this one, or one of a few others, has changed */
    struct progress progress; /* its stage is empty unless a worker has reported */
};

struct moment activity_look(struct activity *activity, int64_t id);

/* Waits until the submission may have changed. That is at once for its own start, progress and end,
 * and within a second for its place in the queue. False at the clock_seconds() deadline, or after
 * activity_stop. */
bool activity_wait(struct activity *activity, int64_t id, const struct moment *since,
                   double deadline);

/* The parts of a check. Each adds its findings to the audit. */
#pragma once

#include "runner/grading/grading.h"

struct audit {
    const struct problem *problem;
    struct process_set *processes;
    struct progress_listener listener;
    struct problem_check *check;
    bool judge_failed; /* so that the check says nothing of the problem */
};

void audit_find(struct audit *audit, const char *kind, enum severity severity, const char *format,
                ...) __attribute__((format(printf, 4, 5)));

/* Needs the processes as a grading of the reference has left them. */
void audit_forgeries(struct audit *audit);

/* `result` is the reference's on the audit's own device. */
void audit_under_emulator(struct audit *audit, struct process_set *emulator,
                          const struct result *result);

void audit_sizes(struct audit *audit);
void audit_samples(struct audit *audit);

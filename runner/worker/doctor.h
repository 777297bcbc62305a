/* Checks that this machine can grade, for `judge doctor`. */
#pragma once

#include "runner/core/device.h"
#include "runner/core/result.h"
#include "runner/job/job.h"

#include <stddef.h>

enum finding_status {
    FINDING_OK,
    FINDING_NOTE, /* grading works, but less well than it could */
    FINDING_FAILED,
};

struct finding {
    const char *subject; /* "toolkit", "device", "sandbox", "grading" */
    enum finding_status status;
    char detail[1024];
    char fix[512]; /* empty when there is nothing to do */
};

#define FINDING_LIMIT 8

/* Fills the findings and returns how many there are. Takes a few seconds: it grades a kernel. */
size_t doctor_examine(enum device_choice choice, struct finding findings[FINDING_LIMIT]);

/* The job that it grades, which any sound machine accepts; for job_release. */
bool doctor_job(struct job *out, struct error *err);

/* Fails, with its message, unless that job's result has a score. */
bool doctor_accepts(const struct result *result, struct error *err);

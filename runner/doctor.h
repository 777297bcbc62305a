/* Checks that this machine can grade, for `judge doctor`. */
#pragma once

#include "runner/device.h"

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

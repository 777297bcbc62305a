/* Grading every .cu file below a folder, on several workers at once. */
#pragma once

#include "runner/core/device.h"
#include "runner/problem/library.h"

struct batch_settings {
    const char *folder;
    const struct library *library;
    const struct problem *problem; /* NULL to guess each file's */
    enum device_choice device;
    int worker_count; /* 0 for as many as the cores and the memory suit */
};

/* Gives an array of {"file", "problem", "result", "error"} in order of path. A file that cannot be
 * graded has an error in place of a result, and stops nothing. */
bool batch_grade(const struct batch_settings *settings, cJSON **out, struct error *err);

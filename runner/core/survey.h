/* What a GPU's executor learns of a call's launches, as plain data that can cross between
 * processes. Each time here includes a few microseconds a launch for the events that took it. */
#pragma once

#include "runner/core/launch_row.h"

#define SURVEY_LIMIT 64

struct surveyed_kernel {
    struct launch_row row; /* but for its bound and its share */
    double blocks;         /* of all its launches */
};

struct survey {
    uint32_t kernel_count;
    struct surveyed_kernel kernels[SURVEY_LIMIT]; /* in the order of their first launches */

    /* Copies, cudaMemset, and the kernels for which there is no room above. */
    uint64_t other_count;
    double other_us;
};

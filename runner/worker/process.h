/* The far end of client.h.
 *
 * The owner sends {"problem", "source", "file_name", "ptx"} and perhaps "run" to grade, or only
 * {"problem"} to prepare. The worker answers with any number of {"progress"}, then {"result"} or
 * {"error"}. Its first message, unasked, is such an answer, whose result describes its device. */
#pragma once

#include "runner/core/device.h"

/* The worker's descriptors. It dies when the far end of the lifeline closes. */
#define WORKER_SOCKET 3
#define WORKER_LIFELINE 4

/* `judge internal worker DEVICE`. Returns its exit status. */
int worker_main(enum device_choice choice);

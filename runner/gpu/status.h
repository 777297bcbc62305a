/* Turns the driver's statuses into faults: the submission's where a kernel caused it, else ours. */
#pragma once

#include "runner/core/fault.h"

/* True for success. `action` reads as in "cannot ACTION". */
bool gpu_check(int status, const char *action, struct fault *fault);

/* As gpu_check, for the launch of a submission's kernel. */
bool gpu_check_launch(int status, const char *kernel_name, struct fault *fault);

/* As gpu_check, for taking memory on a submission's behalf. `what` reads "its variables". */
bool gpu_check_memory(int status, const char *what, struct fault *fault);

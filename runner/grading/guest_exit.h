/* Why a guest ended, or could not begin, in words for its author. */
#pragma once

#include "runner/core/fault.h"
#include "sandbox/sandbox.h"

/* Fails if the binary's static data alone is over the memory limit, as execve would just kill it.
 */
bool guest_check_size(const char *program, struct fault *fault);

/* Replaces the fault, unless the guest was still running and had to be killed. */
void guest_exit_explain(struct sandbox_exit exit, const char *printed, struct fault *fault);

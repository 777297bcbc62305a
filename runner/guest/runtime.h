/* The judge's CUDA runtime, which a submission is linked against. It only describes work to the
 * executor. The submission can replace any of it, so nothing here is trusted.
 *
 * These files are embedded in the judge and compiled on first use, against the toolkit's headers:
 * the layout of cudaDeviceProp and the names of some calls depend on its version. */
#pragma once

#include "runner/guest/protocol.h"

#include <cuda_runtime_api.h>
#include <stddef.h>

/* Everything lands in the submission's binary, so every name has this prefix. */
_Noreturn void judge_stop(enum guest_exit reason);

/* Where the host code is. The first is quick. The second also sees through signal handlers and
 * through libc, and may crash on a damaged stack. */
void judge_locate(struct host_site *site);
void judge_unwind(struct host_site *site);

/* Drops what is queued, and tells the executor where the host code is dying. It cannot fail. */
void judge_send_last(const struct host_site *site);

/* Queues a command, with its site and command->payload_bytes of payload. */
void judge_send(const struct command *command, const void *payload);

/* Sends all that is queued, and the command, and waits for its answer. */
void judge_ask(const struct command *command, const void *payload, void *answer, size_t bytes);

/* Remembers the error for cudaGetLastError, and returns it. */
cudaError_t judge_fail(cudaError_t error);

const struct device_facts *judge_device(void);
uint32_t judge_stream(cudaStream_t stream);
bool judge_is_device_address(const void *pointer);

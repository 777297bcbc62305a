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

/* Likewise, but the payload is not read until the queue is sent or judge_read_late_payloads is
 * called. There may be LATE_COPY_LIMIT of these in between. */
void judge_send_late(const struct command *command, const void *payload);
void judge_read_late_payloads(void);

/* Goes ahead of what is queued, so that it arrives even if the host code then dies. */
void judge_send_race(const struct host_site *site, const struct host_race *race);

/* Sends all that is queued, and the command, and waits for its answer. */
void judge_ask(const struct command *command, const void *payload, void *answer, size_t bytes);

/* Remembers the error for cudaGetLastError, and returns it. */
cudaError_t judge_fail(cudaError_t error);

const struct device_facts *judge_device(void);
uint32_t judge_stream(cudaStream_t stream);

/* So that each call of solve is given the same streams, and the device has them ready. */
void judge_restart_streams(void);
bool judge_is_device_address(const void *pointer);

/* transfers.c. The asynchronous copies of one call of solve that happen late are numbered, and a
 * set has a bit for each. */
typedef uint64_t copy_set;
#define LATE_COPY_LIMIT 64
#define ALL_COPIES UINT64_MAX

/* `blocks` is for a call that returns only when its copy is done. */
void judge_copy_to_host(const struct command *command, void *host, bool blocks);
void judge_copy_to_device(const struct command *command, const void *host, bool blocks);

/* The host code has waited for these; or has returned from solve. */
void judge_finish_copies(copy_set finished);
void judge_end_copies(void);

/* After a fault on a guard. Returns true if the instruction is to run once with the guards paused,
 * and false if it can simply run again. */
bool judge_touch_guard(const void *address, uintptr_t instruction, bool can_step);

/* order.c. It is shown every command, and then the copy that a command was. */
void judge_order_command(const struct command *command);
void judge_order_copy(uint32_t stream, copy_set copy);
copy_set judge_copies_before(uint32_t stream);
copy_set judge_copies_before_event(uint32_t event);
void judge_forget_order(void);

/* pinned.c */
enum guard_kind {
    GUARD_WRITES,
    GUARD_ALL_ACCESS,
    GUARD_KIND_COUNT,
};

bool judge_is_pinned(const void *pointer, size_t bytes);
bool judge_is_guarded(const void *pointer, enum guard_kind kind);

/* Pauses nest. Guards may be added and cleared only during one. */
void judge_pause_guards(void);
void judge_resume_guards(void);
void judge_add_guard(const void *pinned, size_t bytes, enum guard_kind kind);
void judge_clear_guards(void);

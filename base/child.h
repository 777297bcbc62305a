/* A forked copy of this process, joined to it by a SOCK_SEQPACKET socket. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

struct child {
    pid_t process;
    int socket;
};

/* Runs `body` in the child, which has no other descriptors than its socket and the standard three,
 * and dies with its parent. The caller must have one thread. */
bool child_start(void (*body)(int socket, const void *context), const void *context,
                 struct child *out, struct error *err);

/* Receives one record, as message_receive_record does, unless `seconds` pass first. */
bool child_receive(const struct child *child, double seconds, void *record, size_t size,
                   int *descriptor);

/* Kills it and waits for it. */
void child_stop(struct child *child);

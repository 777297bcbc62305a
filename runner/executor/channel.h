/* The executor's end of the guest's socket. All time spent waiting on it is the host code's. */
#pragma once

#include "runner/core/fault.h"

#include <stddef.h>

struct channel {
    int socket;
    double seconds_left;
    double time_limit; /* for the message */
    bool closed;       /* the guest has ended, and its exit status tells why */
    size_t start;
    size_t end;
    unsigned char buffer[64 * 1024];
};

void channel_begin_call(struct channel *channel, double time_limit);

/* Each moves all the bytes. The guest cannot change them once they are read. */
bool channel_read(struct channel *channel, void *bytes, size_t length, struct fault *fault);
bool channel_write(struct channel *channel, const void *bytes, size_t length, struct fault *fault);

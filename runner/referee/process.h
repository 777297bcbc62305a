/* The far end of referee.h: each request, a record on its socket, gets one reply. */
#pragma once

#include "runner/referee/referee.h"

enum request_kind {
    REQUEST_OPEN,
    REQUEST_ALLOCATE, /* with a file that holds the packed problem */
    REQUEST_CLEAR,
    REQUEST_SHARE,
    REQUEST_FILL,
    REQUEST_COPY_INPUTS,
    REQUEST_CHECK_REFERENCE,
    REQUEST_CHECK,
    REQUEST_COMPLAINT,
    REQUEST_REMEMBER,
    REQUEST_FORGE,
};

struct request {
    enum request_kind kind;
    enum side side;
    uint64_t packed_bytes;
    uint64_t buffer_bytes; /* of one side */
    uint64_t room;
    struct forgery forgery;
    struct problem_case test_case;
    size_t fills[PARAMETER_LIMIT]; /* the numbers of the nodes that `test_case` points to */
};

struct reply {
    struct fault fault;
    struct mismatch mismatch;
    struct card card;
    bool throttled;
    bool differs;
};

struct referee_settings {
    enum device_kind kind;
    const struct support *support;
};

/* The process's body, for child_start. `settings` is a struct referee_settings. */
void referee_serve(int socket, const void *settings);

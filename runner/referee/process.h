/* The far end of referee.h: each question, a record on its socket, gets one answer. */
#pragma once

#include "runner/referee/referee.h"

enum question_kind {
    QUESTION_OPEN,
    QUESTION_LAY, /* with a file that holds the packed problem */
    QUESTION_CLEAR,
    QUESTION_SHARE,
    QUESTION_DEAL,
    QUESTION_MIRROR,
    QUESTION_CHECK_REFERENCE,
    QUESTION_CHECK,
    QUESTION_COMPLAINT,
    QUESTION_REMEMBER,
    QUESTION_FORGE,
};

struct question {
    enum question_kind kind;
    enum side side;
    uint64_t packed_bytes;
    uint64_t buffer_bytes; /* of one side */
    uint64_t room;
    struct forgery forgery;
    struct problem_case round;
    size_t fills[PARAMETER_LIMIT]; /* the numbers of the nodes that `round` points to */
};

struct answer {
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

/* What the grader and an executor say to each other, as records on a SOCK_SEQPACKET socket.
 *
 * Each request gets one report with `done` set. After a fault the executor is of no more use. It
 * runs the submission's kernels, so its reports are checked like any other input. */
#pragma once

#include "runner/backend/backend.h"

/* The executor's descriptors. */
#define EXECUTOR_CONTROL 3
#define EXECUTOR_GUEST 4

enum request_kind {
    REQUEST_OPEN, /* the device, which until then it does not touch */
    REQUEST_MAP,  /* with the argument buffers' descriptor */
    REQUEST_UNMAP,
    REQUEST_LOAD,  /* with a file that holds the module, then its extra */
    REQUEST_START, /* serve the guest's static constructors */
    REQUEST_CALL,  /* call solve */
    REQUEST_TRACE, /* an element of an output, after a call */
};

struct executor_request {
    enum request_kind kind;
    uint64_t bytes; /* of the argument buffers, or of the module */
    uint64_t extra_bytes;
    uint64_t address; /* for REQUEST_TRACE */
    bool one_queue;   /* for REQUEST_OPEN */
    struct call_settings settings;
    struct call call;
    uint32_t buffer_count;
    struct region buffers[CALL_ARGUMENT_LIMIT];
};

struct executor_report {
    uint32_t done;             /* or else: the clock is about to start */
    uint32_t guest_closed;     /* its exit status will say more than `fault` */
    uint32_t heap_running_out; /* over half is in use, and more than before this call */
    uint32_t heap_grew;        /* beyond its first step */
    uint32_t reveals;          /* how often the host code learnt what the device did */
    uint32_t has_insights;     /* a struct insights follows */
    uint32_t has_survey;       /* a struct survey follows */
    struct measurement measured;
    struct fault fault;
    struct fault warning;
};

/* The executor's process: `judge internal executor gpu|cpu`. Returns its exit status. */
int executor_main(bool on_gpu);

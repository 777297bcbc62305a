/* Serves a guest's commands. Each is hostile input: every length, handle and address is checked. */
#pragma once

#include "runner/executor/channel.h"
#include "runner/executor/heap.h"
#include "runner/executor/recording.h"

struct known_kernel {
    char *symbol;
    struct kernel kernel;
};

struct executor {
    struct backend *backend;
    struct channel channel;
    struct heap heap;
    struct recording recording;
    struct known_kernel **kernels;
    size_t kernel_count;
    bool event_recorded[EVENT_LIMIT];
    bool event_has_time[EVENT_LIMIT];
    bool has_race; /* in this call, of the host code with a copy */
    struct note race;
    struct fault warning; /* the first of this call */
    uint32_t reveals;     /* how often in this call the host code has learnt what the device did */
};

/* Serves the guest until it is ready for the next call, and runs all that it asked for. */
bool commands_serve(struct executor *executor, struct fault *fault);

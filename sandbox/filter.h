/* System call allow-lists. */
#pragma once

#include "base/error.h"

enum filter_kind {
    /* Untrusted code in a static binary: memory, clocks and the descriptors that it was given.
     * Opening a file or a socket, or starting a thread or a process, raises SIGSYS without taking
     * effect, so that the program can say which it was. Any other call kills it. */
    FILTER_COMPUTE,

    /* The next two run programs of ours or the system's on untrusted input. A call that is not
     * listed fails with ENOSYS, which a newer libc or driver takes as a cue to use an older one. */
    FILTER_SERVICE, /* threads, devices and the view's files; no processes, no network */
    FILTER_TOOLS,   /* processes and the view's files; no network */
};

/* Compiles the filter into a new descriptor, as BPF. */
bool filter_compile(enum filter_kind kind, int *descriptor, struct error *err);

/* Applies a compiled filter to this process, and closes the descriptor. Needs no_new_privs. */
bool filter_install(int descriptor, struct error *err);

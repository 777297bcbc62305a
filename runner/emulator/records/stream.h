/* The work on a call's streams, as the emulator's caller describes it. */
#pragma once

#include "runner/core/host_site.h"

#define EMULATOR_STREAMS 33

/* Where a launch or a transfer stands among the others of its call. */
struct stream_position {
    uint32_t stream;
    uint32_t clock[EMULATOR_STREAMS]; /* how many of each stream's it follows, with itself */
    struct host_site site;
};

enum emulator_transfer {
    EMULATOR_MEMSET,
    EMULATOR_COPY_ON_DEVICE,
    EMULATOR_COPY_WITH_HOST, /* either way, over PCIe */
    EMULATOR_FREE,           /* which counts as a write, since the memory may be given out again */
};

/* The device's side of it has been checked, and the address of the other side is 0. */
struct transfer {
    enum emulator_transfer kind;
    uint64_t destination;
    uint64_t source;
    uint64_t bytes;
    const unsigned char *data; /* what the destination gets; NULL if it is `value` repeated */
    unsigned char value;
};

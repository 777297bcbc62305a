/* Which of a call's commands follow which, by CUDA's rules for streams, events and waiting. */
#pragma once

#include "runner/emulator/emulator.h"
#include "runner/guest/protocol.h"

_Static_assert(STREAM_LIMIT == EMULATOR_STREAMS, "the emulator must know every stream");

/* How many of each stream's launches and transfers have ended by some moment. */
struct stream_clock {
    uint32_t streams[STREAM_LIMIT];
};

/* Starts as {0}. */
struct stream_order {
    struct stream_clock host;   /* all that the host has waited for */
    struct stream_clock issued; /* and all that it has asked for */
    struct stream_clock streams[STREAM_LIMIT];
    uint32_t event_count; /* beyond which none has been recorded */
    struct stream_clock events[EVENT_LIMIT];
};

void stream_order_begin_call(struct stream_order *order);

/* For a launch or a transfer. */
struct stream_position stream_order_add(struct stream_order *order, const struct command *command);

/* For any other command. */
void stream_order_follow(struct stream_order *order, const struct command *command);

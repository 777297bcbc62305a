/* The processes that a grading needs, kept ready from one to the next, because opening a GPU takes
 * longer than all of a quick solution's rounds.
 *
 * The referee lasts as long as the crew, and the reference until another problem comes. Each
 * submission gets an executor that has run nothing else. Between gradings they hold no buffers.
 * All that they do on a GPU is done in the crew's turn on it. */
#pragma once

#include "runner/gpu/turn.h"
#include "runner/grading/instance.h"
#include "runner/referee/referee.h"

struct crew {
    struct compiler *compiler; /* borrowed */
    struct turn turn;
    struct referee *referee;
    struct instance *instances[SIDE_COUNT];
    char reference_version[VERSION_LENGTH + 1]; /* of the problem that it has loaded */

    uint64_t buffer_bytes; /* of each side; 0 between gradings */
    bool needs_queues;     /* set before crew_seat if the submission's streams could overlap */
    bool has_turn;         /* for a grading */
    bool suspect;          /* set by whoever sees it fail; no process is then kept */
};

/* It has no processes yet. */
bool crew_create(struct compiler *compiler, struct crew *out, struct error *err);

/* Waits for the turn, and stops every process. Accepts a crew that is still {0}. */
void crew_destroy(struct crew *crew);

/* Gets ready for `problem`, or for the last one again if that is NULL, but opens the device only
 * if the turn is free now. False if it was not. A failure is left for crew_seat to meet again, and
 * report. */
bool crew_warm_up(struct crew *crew, const struct problem *problem);

/* Waits for the turn, which it keeps until crew_clear. */
bool crew_take_turn(struct crew *crew, struct fault *fault);

/* In the turn: gets ready, and gives each side its buffers. Loading is the caller's. The
 * buffers suit the device's cases, and have at least `least_bytes`. */
bool crew_seat(struct crew *crew, const struct problem *problem, uint64_t least_bytes,
               struct fault *fault);

/* In a grading: replaces one side's processes with new ones that have the same buffers. */
bool crew_replace(struct crew *crew, enum side side, struct fault *fault);

/* Ends the grading, if there is one, and gives up the turn. */
void crew_clear(struct crew *crew);

/* The processes that a grading needs, kept ready from one to the next, because opening a GPU takes
 * longer than all of a quick solution's rounds.
 *
 * The referee lasts as long as the set, and the reference until another problem comes. Each
 * submission gets an executor that has run nothing else. Between gradings they hold no buffers.
 * All that they do on a GPU is done in the set's turn on it. */
#pragma once

#include "runner/gpu/turn.h"
#include "runner/grading/instance.h"
#include "runner/referee/referee.h"

struct process_set {
    struct compiler *compiler; /* borrowed */
    struct turn turn;
    struct referee *referee;
    struct instance *instances[SIDE_COUNT];
    char reference_version[VERSION_LENGTH + 1]; /* of the problem that it has loaded */

    uint64_t buffer_bytes; /* of each side; 0 between gradings */
    bool needs_queues;     /* set before preparing, if the submission's streams could overlap */
    bool has_turn;         /* for a grading */
    bool suspect;          /* set by whoever sees it fail; no process is then kept */
};

/* It has no processes yet. */
bool process_set_create(struct compiler *compiler, struct process_set *out, struct error *err);

/* Waits for the turn, and stops every process. Accepts a set that is still {0}. */
void process_set_destroy(struct process_set *processes);

/* Gets ready for `problem`, or for the last one again if that is NULL, but opens the device only
 * if the turn is free now. False if it was not. A failure is left for process_set_prepare to meet
 * again, and report. */
bool process_set_warm_up(struct process_set *processes, const struct problem *problem);

/* Waits for the turn, which it keeps until process_set_clear. */
bool process_set_take_turn(struct process_set *processes, struct fault *fault);

/* In the turn: gets ready, and gives each side its buffers. Loading is the caller's. The
 * buffers suit the device's cases, and have at least `least_bytes`. */
bool process_set_prepare(struct process_set *processes, const struct problem *problem,
                         uint64_t least_bytes, struct fault *fault);

/* In a grading: replaces one side's processes with new ones that have the same buffers. */
bool process_set_replace(struct process_set *processes, enum side side, struct fault *fault);

/* Ends the grading, if there is one, and gives up the turn. */
void process_set_clear(struct process_set *processes);

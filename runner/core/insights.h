/* What the emulator learns of a call beyond its verdict, as plain data that can cross between
 * processes. */
#pragma once

#include "runner/core/host_site.h"
#include "runner/core/launch_row.h"

#include <stdbool.h>
#include <stdint.h>

enum note_kind {
    /* Warnings: the code is wrong, though its output may be right. */
    NOTE_RACE,
    NOTE_UNINITIALIZED,
    NOTE_BARRIER, /* or the mask of a warp-wide instruction */
    NOTE_ABSENT_LANE,

    /* Where the wrong element of a call that failed came from. */
    NOTE_WRONG_VALUE,
    NOTE_UNWRITTEN,

    /* Suspicions: right code does these too, so they are worth giving only for a call that fails.
     */
    NOTE_POSSIBLE_RACE,
    NOTE_POSSIBLY_UNINITIALIZED,
    NOTE_POSSIBLE_BARRIER,
    NOTE_POSSIBLY_ABSENT_LANE,
    NOTE_OVERFLOW,
    NOTE_POLLED_COPY,
    NOTE_ATOMIC_ORDER, /* so common that it is given only if the call fails in another order */

    /* Hints: the code is slower than it need be. They are worth giving only at a ranked size. */
    NOTE_DOUBLE_PRECISION,
    NOTE_UNCOALESCED,
    NOTE_BANK_CONFLICT,
    NOTE_DIVERGENCE,
    NOTE_FEW_THREADS,
    NOTE_REUSE,
    NOTE_ATOMIC_CONTENTION,
    NOTE_OCCUPANCY,
    NOTE_THREAD_WORK,
    NOTE_VECTOR_ACCESS,
    NOTE_BARRIERS,
    NOTE_LAUNCHES,
    NOTE_HOST_COPIES,
    NOTE_EARLY_STORE,
    NOTE_IDLE_BLOCKS,
    NOTE_REGISTER_SPILL,
    NOTE_UNCHECKED, /* no hint on speed, but it is as little a fault */
    NOTE_KIND_COUNT,
};

struct note {
    uint32_t kind;       /* enum note_kind */
    uint32_t line;       /* in the user's file; 0 if unknown */
    uint32_t other_line; /* the other access of a race; otherwise 0 */
    char message[700];   /* whole sentences: which thread and block, what happened, what to do */
    bool has_effect;     /* for a race: it read too early, and what it got was seen to matter */

    /* For host code: the worker works out a line that is 0 from its site, if there is one. */
    struct host_site site;
    struct host_site other_site;

    double saves_us; /* of a hint on speed, by the model; NaN if that is not known */
};

/* One line of the user's file, summed over the call's launches. */
struct line_profile {
    uint64_t line;
    uint64_t instructions;      /* executed, each once for a whole warp */
    uint64_t sectors_requested; /* 32-byte sectors of global memory that its accesses touched */
    uint64_t sectors_needed;    /* had each access's distinct bytes been packed together */
    uint64_t bank_conflicts;    /* extra passes through shared memory */
};

#define FORECAST_ROW_LIMIT 32
#define FORECAST_HINT_LIMIT 6

/* The code that a plan runs: for each of the first kernels, as walk_reach gives it. */
struct reach {
    uint32_t parts[64];
};

/* What the timing model makes of a ranked call. */
struct forecast {
    double us;
    uint32_t is_doubtful;     /* the plan does not run just the work that was checked */
    uint32_t reads_data_back; /* so its host code's work grows with the data */
    struct reach reach;
    uint32_t row_count;
    uint32_t hint_count;
    struct launch_row rows[FORECAST_ROW_LIMIT];
    struct note hints[FORECAST_HINT_LIMIT];
};

#define NOTE_LIMIT 32
#define PROFILE_LIMIT 1024

struct insights {
    uint32_t note_count;
    uint32_t line_count;
    struct note notes[NOTE_LIMIT];
    struct line_profile lines[PROFILE_LIMIT]; /* in order of line; the busiest, if there are more */
    struct forecast forecast;                 /* zero, but for a ranked call or a plan */
};

/* Drops the note if there is no room. */
static inline void insights_add(struct insights *insights, const struct note *note)
{
    if (insights->note_count < NOTE_LIMIT)
        insights->notes[insights->note_count++] = *note;
}

static inline bool note_is_error(enum note_kind kind)
{
    return kind == NOTE_WRONG_VALUE || kind == NOTE_UNWRITTEN;
}

static inline bool note_is_hint(enum note_kind kind)
{
    return kind >= NOTE_DOUBLE_PRECISION;
}

static inline bool note_is_suspicion(enum note_kind kind)
{
    return kind >= NOTE_POSSIBLE_RACE && !note_is_hint(kind);
}

/* The changes that a hint can propose, each with how it would alter a launch's work. */
#pragma once

#include "base/text.h"
#include "runner/core/insights.h"
#include "runner/model/estimate.h"

#include <math.h>

#define WARP_THREADS 32

/* How much more each thread takes on, with vectors or a tile of its own. */
#define WIDENING 4

/* How often a tile in shared memory lets a loaded value be used. */
#define TILE_REUSE 16

/* What kind of change it is, which decides how much it must save to be proposed. */
enum effort {
    EFFORT_REDESIGN,
    EFFORT_FLAW,          /* plain waste */
    EFFORT_REPEATED_PASS, /* which the model's caches serve better than a card's do */
};

struct remedy {
    enum note_kind kind;
    enum waste waste; /* whose worst line it names; WASTE_COUNT for the kernel's busiest */

    /* Words the advice for a kernel, or gives false if it does not apply. */
    bool (*advise)(const struct card_model *card, const struct kernel_time *time,
                   struct text *text);
    void (*change)(const struct card_model *card, struct grown_launch *launch);
    enum effort effort;
};

/* Each list ends with one that has no `advise`. */
extern const struct remedy memory_remedies[];
extern const struct remedy thread_remedies[];

/* `which` is one of the path's amounts. */
void scale_path(struct grown_launch *launch, enum amount which, double factor);
void remove_waste(struct grown_launch *launch, enum waste waste, double share);

static inline double amount(const struct grown_launch *launch, enum amount which)
{
    return launch->work.amounts[which];
}

static inline double threads_of(const struct grown_launch *launch)
{
    return launch->work.blocks * shape_threads(&launch->task->shape);
}

static inline double places(const struct card_model *card, const struct grown_launch *launch)
{
    return card->multiprocessors * launch->work.resident;
}

/* The changes that a hint can propose, each with how it would alter a launch's work. */
#pragma once

#include "base/text.h"
#include "runner/insights.h"
#include "runner/model/estimate.h"

struct remedy {
    enum note_kind kind;
    enum waste waste; /* whose worst line it names; WASTE_COUNT for the kernel's busiest */

    /* Words the advice for a kernel, or gives false if it does not apply. */
    bool (*advise)(const struct card_model *card, const struct kernel_time *time,
                   struct text *text);
    void (*change)(const struct card_model *card, struct grown_launch *launch);
};

extern const struct remedy remedies[];
extern const size_t remedy_count;

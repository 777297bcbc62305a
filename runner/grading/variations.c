#include "runner/grading/variations.h"

#include "runner/emulator/emulator.h"

#include <string.h>

/* For all the variations of a grading. */
#define ALLOWED_STEPS (2.0 * EMULATOR_STEPS_PER_SECOND)

/* Nearly all code that uses an atomic's result is right, so that suspicion gets less. */
#define ALLOWED_STEPS_FOR_ORDER (ALLOWED_STEPS / 4)

/* A variation that takes this many times as long as its round is abandoned. */
#define PATIENCE 4
#define LEAST_PATIENCE_STEPS 1e6

#define KIND(kind) (1U << (kind))
#define RACES (KIND(NOTE_RACE) | KIND(NOTE_POSSIBLE_RACE))
#define UNSET_VALUES (KIND(NOTE_UNINITIALIZED) | KIND(NOTE_POSSIBLY_UNINITIALIZED))

static const struct {
    enum variation variation;
    uint32_t hazards;      /* the kinds of note that it may expose */
    const char *situation; /* goes on from "when " */
} trials[] = {
    {VARIATION_STALE_READS, RACES, "accesses that race take effect in another order"},
    {VARIATION_REVERSED, RACES | KIND(NOTE_ATOMIC_ORDER),
     "streams, blocks and threads run in another order"},
    {VARIATION_OTHER_GARBAGE, UNSET_VALUES, "what was never set holds other values"},
    {VARIATION_NEGATIVE_GARBAGE, UNSET_VALUES, "what was never set holds other values"},
    {VARIATION_ZERO_GARBAGE, UNSET_VALUES, "what was never set holds zeros"},
};

static bool has_hazard(const struct insights *insights, uint32_t hazards)
{
    for (uint32_t i = 0; i < insights->note_count; i++) {
        if (hazards & KIND(insights->notes[i].kind))
            return true;
    }
    return false;
}

static bool can_afford(const struct grading *grading, const struct round *round)
{
    return grading->varied_steps + round->steps <= ALLOWED_STEPS;
}

static bool run_varied(struct grading *grading, const struct round *first, enum variation variation,
                       struct round *again, struct fault *fault)
{
    *again = (struct round){
        .test_case = first->test_case,
        .step_limit = (uint64_t)(PATIENCE * first->steps + LEAST_PATIENCE_STEPS),
        .variation = variation,
    };

    bool passed = round_run(grading, again, fault);
    grading->varied_steps += passed ? again->steps : (double)again->step_limit;
    return passed;
}

/* A kernel that waits for an earlier block never ends if that one comes later, as on no card. */
static bool proves_nothing(const struct fault *fault)
{
    return fault->kind == FAULT_TIME || fault->kind == FAULT_MEMORY ||
           fault->kind == FAULT_OUTPUT || fault->kind == FAULT_UNSUPPORTED;
}

/* Moves the hazards to the front, where the cause of a failure is looked for. */
static void put_first(struct insights *insights, uint32_t hazards)
{
    uint32_t placed = 0;

    for (uint32_t i = 0; i < insights->note_count; i++) {
        struct note note = insights->notes[i];

        if (!(hazards & KIND(note.kind)))
            continue;
        memmove(&insights->notes[placed + 1], &insights->notes[placed], (i - placed) * sizeof note);
        insights->notes[placed++] = note;
    }
}

static bool is_worth_trying(const struct grading *grading, const struct round *round,
                            uint32_t hazards)
{
    if (grading->varied_steps + round->steps > ALLOWED_STEPS_FOR_ORDER)
        hazards &= ~KIND(NOTE_ATOMIC_ORDER);
    return has_hazard(&round->insights, hazards) && can_afford(grading, round);
}

static bool is_the_judges(const struct grading *grading, const struct fault *fault)
{
    return grading->processes->suspect || fault->kind == FAULT_JUDGE;
}

/* Cards give 0 for an absent lane, so a solution that needs that is warned and not refused. False
 * if the judge fails. */
static bool try_absent_lanes(struct grading *grading, struct round *round, struct fault *fault)
{
    if (!is_worth_trying(grading, round, KIND(NOTE_POSSIBLY_ABSENT_LANE)))
        return true;

    AUTO_FREE struct round *again = xcalloc(1, sizeof *again);
    if (run_varied(grading, round, VARIATION_ABSENT_LANES, again, fault))
        return true;
    if (is_the_judges(grading, fault))
        return false;

    for (uint32_t i = 0; i < round->insights.note_count && !proves_nothing(fault); i++) {
        if (round->insights.notes[i].kind == NOTE_POSSIBLY_ABSENT_LANE)
            round->insights.notes[i].kind = NOTE_ABSENT_LANE;
    }
    return grading_restart(grading, fault);
}

bool variations_try(struct grading *grading, struct round *round, struct fault *fault)
{
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        if (!is_worth_trying(grading, round, trials[i].hazards))
            continue;

        AUTO_FREE struct round *again = xcalloc(1, sizeof *again);
        if (run_varied(grading, round, trials[i].variation, again, fault))
            continue;
        if (is_the_judges(grading, fault))
            return false;

        if (!proves_nothing(fault)) {
            round->mismatch = again->mismatch;
            round->situation = trials[i].situation;
            round->variation = trials[i].variation;
            put_first(&round->insights, trials[i].hazards);
            put_first(&round->insights, trials[i].hazards & ~KIND(NOTE_ATOMIC_ORDER));
            return false;
        }
        if (!grading_restart(grading, fault))
            return false;
    }
    return try_absent_lanes(grading, round, fault);
}

void variations_find_overflows(struct grading *grading, struct round *round)
{
    AUTO_FREE struct round *again = xcalloc(1, sizeof *again);
    struct fault ignored = {0};

    if (!can_afford(grading, round))
        return;

    run_varied(grading, round, VARIATION_OVERFLOWS, again, &ignored);
    for (uint32_t i = 0; i < again->insights.note_count; i++) {
        if (again->insights.notes[i].kind == NOTE_OVERFLOW)
            insights_add(&round->insights, &again->insights.notes[i]);
    }
}

#include "runner/grading/blame.h"

#include "runner/grading/variations.h"

#include <stdio.h>

/* Each goes on from "The likely cause is ". */
static const char *const causes[NOTE_KIND_COUNT] = {
    [NOTE_RACE] = "the race",
    [NOTE_POSSIBLE_RACE] = "the race",
    [NOTE_POLLED_COPY] = "the race",
    [NOTE_UNINITIALIZED] = "the value that was never set",
    [NOTE_POSSIBLY_UNINITIALIZED] = "the value that was never set",
    [NOTE_BARRIER] = "the barrier or mask",
    [NOTE_POSSIBLE_BARRIER] = "the barrier or mask",
    [NOTE_ABSENT_LANE] = "the shuffle from an absent lane",
    [NOTE_POSSIBLY_ABSENT_LANE] = "the shuffle from an absent lane",
    [NOTE_ATOMIC_ORDER] = "the order of the atomics",
    [NOTE_OVERFLOW] = "the 32-bit overflow",
};

static bool wrote_wrong_element(const struct insights *insights, uint32_t line)
{
    for (uint32_t i = 0; line != 0 && i < insights->note_count; i++) {
        if (insights->notes[i].kind == NOTE_WRONG_VALUE && insights->notes[i].line == line)
            return true;
    }
    return false;
}

/* Whether more ties a hazard to the failure than that both were in one call. A value that was never
 * set earns a warning only by going somewhere that matters. */
static bool is_connected(const struct round *round, const struct note *note)
{
    if (round->situation || note->has_effect || note->kind == NOTE_UNINITIALIZED ||
        note->kind == NOTE_ABSENT_LANE)
        return true;
    return note->kind == NOTE_RACE && (wrote_wrong_element(&round->insights, note->line) ||
                                       wrote_wrong_element(&round->insights, note->other_line));
}

/* The first hazard that is connected, or else the first warning, or else the first suspicion. */
static const struct note *find_cause(const struct round *round)
{
    const struct note *found = NULL;

    for (uint32_t i = 0; i < round->insights.note_count; i++) {
        const struct note *note = &round->insights.notes[i];

        if (!causes[note->kind])
            continue;
        if (is_connected(round, note))
            return note;
        if (!found || (note_is_suspicion(found->kind) && !note_is_suspicion(note->kind)))
            found = note;
    }
    return found;
}

static bool has_note(const struct round *round, enum note_kind kind)
{
    for (uint32_t i = 0; i < round->insights.note_count; i++) {
        if (round->insights.notes[i].kind == kind)
            return true;
    }
    return false;
}

static void remove_notes(struct round *round, enum note_kind kind)
{
    struct insights *insights = &round->insights;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < insights->note_count; i++) {
        if (insights->notes[i].kind != kind)
            insights->notes[kept++] = insights->notes[i];
    }
    insights->note_count = kept;
}

static void word_cause(const struct round *round, struct failure_words *words)
{
    const struct note *cause = find_cause(round);

    if (!cause)
        return;

    AUTO_FREE char *place = cause->line ? xformat(", on line %u", cause->line) : xstrdup("");
    snprintf(words->cause, sizeof words->cause, "%s cause is %s%s.",
             is_connected(round, cause) ? "The likely" : "A possible", causes[cause->kind], place);
}

void blame_round(struct grading *grading, struct round *round, struct fault *fault)
{
    struct instance *submission = grading->processes->instances[SIDE_SUBMISSION];
    const struct mismatch *mismatch = &round->mismatch;
    struct failure_words *words = &grading->words;
    bool is_mismatch = fault->kind == FAULT_MISMATCH;

    if (round->variation != VARIATION_REVERSED)
        remove_notes(round, NOTE_ATOMIC_ORDER);
    if (is_mismatch && round->has_insights && mismatch->wrong > 0)
        instance_trace(submission, grading->problem, round->test_case, mismatch->parameter,
                       mismatch->samples[0].index, &round->insights);
    if (is_mismatch && round->has_insights && !find_cause(round))
        variations_find_overflows(grading, round);
    instance_find_note_lines(submission, &round->insights, true);

    /* With a race to blame, a guess at why the launch left the element out would mislead. */
    const struct note *cause = find_cause(round);
    if (cause && (cause->kind == NOTE_RACE || round->situation) && is_connected(round, cause))
        remove_notes(round, NOTE_UNWRITTEN);

    if (round->situation)
        fault_set(fault, fault->kind, fault->line,
                  "It passes in one run, but not when %s, as may happen on a GPU. %s",
                  round->situation, fault->message);
    if (is_mismatch || round->situation)
        word_cause(round, words);

    words->is_traced = words->cause[0] || has_note(round, NOTE_UNWRITTEN);
    if (is_mismatch && !words->is_traced)
        snprintf(words->advice, sizeof words->advice, "%s", mismatch->advice);

    const char *ending = words->is_traced ? words->cause : words->advice;
    if (*ending)
        fault_set(fault, fault->kind, fault->line, "%s %s", fault->message, ending);
}

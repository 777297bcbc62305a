#include "runner/emulator/explain/warnings.h"

bool warnings_have_room(const struct warnings *warnings, enum note_kind kind, uint32_t line)
{
    uint32_t alike = 0;

    for (uint32_t i = 0; i < warnings->count; i++) {
        const struct note *note = &warnings->list[i].note;

        if (note->kind == kind && note->line == line)
            return false;
        alike += note_is_suspicion(note->kind) == note_is_suspicion(kind);
    }
    return alike < (note_is_suspicion(kind) ? SUSPICION_LIMIT : WARNING_LIMIT);
}

void warnings_add(struct warnings *warnings, const struct warning *warning)
{
    if (warnings_have_room(warnings, warning->note.kind, warning->note.line))
        warnings->list[warnings->count++] = *warning;
}

void warnings_interleave(struct warnings *into, const struct warnings *other)
{
    struct warnings merged = {0};
    uint32_t left = 0;
    uint32_t right = 0;

    while (left < into->count || right < other->count) {
        bool takes_left = right == other->count ||
                          (left < into->count && into->list[left].block < other->list[right].block);

        warnings_add(&merged, takes_left ? &into->list[left++] : &other->list[right++]);
    }
    *into = merged;
}

static bool is_mirrored(const struct insights *insights, const struct note *note)
{
    for (uint32_t i = 0; note->kind == NOTE_RACE && i < insights->note_count; i++) {
        const struct note *other = &insights->notes[i];

        if (other->kind == NOTE_RACE && other->line == note->other_line &&
            other->other_line == note->line)
            return true;
    }
    return false;
}

/* A race makes a suspected one on either of its lines needless. And a read that came too early
 * finds memory unwritten, though setting that first is not the cure; but a line that races with
 * itself, as x += y does, needs both. */
static bool is_due_to_race(const struct warnings *warnings, const struct note *note)
{
    bool is_unset = note->kind == NOTE_UNINITIALIZED || note->kind == NOTE_POSSIBLY_UNINITIALIZED;

    for (uint32_t i = 0; note->line != 0 && i < warnings->count; i++) {
        const struct note *race = &warnings->list[i].note;

        if (race->kind == NOTE_RACE &&
            (race->line == note->line || race->other_line == note->line) &&
            (note->kind == NOTE_POSSIBLE_RACE || (is_unset && race->line != race->other_line)))
            return true;
    }
    return false;
}

void warnings_list(const struct warnings *warnings, struct insights *out)
{
    for (uint32_t i = 0; i < warnings->count && out->note_count < NOTE_LIMIT; i++) {
        const struct note *note = &warnings->list[i].note;

        if (!is_mirrored(out, note) && !is_due_to_race(warnings, note))
            out->notes[out->note_count++] = *note;
    }
}

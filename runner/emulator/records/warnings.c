#include "runner/emulator/records/warnings.h"

/* Kinds that have the same limit share it. */
static uint32_t limit_of(enum note_kind kind)
{
    if (kind == NOTE_ATOMIC_ORDER)
        return ATOMIC_ORDER_LIMIT;
    return note_is_suspicion(kind) ? SUSPICION_LIMIT : WARNING_LIMIT;
}

bool warnings_have_room(const struct warnings *warnings, enum note_kind kind, uint32_t line)
{
    uint32_t alike = 0;

    for (uint32_t i = 0; i < warnings->count; i++) {
        const struct note *note = &warnings->list[i].note;

        if (note->kind == kind && note->line == line)
            return false;
        alike += limit_of(note->kind) == limit_of(kind);
    }
    return alike < limit_of(kind);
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
static bool is_due_to(const struct note *note, const struct note *race)
{
    bool is_unset = note->kind == NOTE_UNINITIALIZED || note->kind == NOTE_POSSIBLY_UNINITIALIZED;
    bool is_suspected = note->kind == NOTE_POSSIBLE_RACE || note->kind == NOTE_ATOMIC_ORDER;

    return race->kind == NOTE_RACE && note->line != 0 &&
           (race->line == note->line || race->other_line == note->line) &&
           (is_suspected || (is_unset && race->line != race->other_line));
}

void warnings_list(const struct warnings *warnings, struct insights *out)
{
    for (uint32_t i = 0; i < warnings->count && out->note_count < NOTE_LIMIT; i++) {
        const struct note *note = &warnings->list[i].note;
        bool is_needless = is_mirrored(out, note);
        bool has_effect = false;

        for (uint32_t j = 0; j < warnings->count; j++) {
            const struct note *other = &warnings->list[j].note;

            is_needless |= is_due_to(note, other);
            has_effect |= other->kind == NOTE_UNINITIALIZED && is_due_to(other, note);
        }
        if (is_needless)
            continue;

        out->notes[out->note_count] = *note;
        out->notes[out->note_count++].has_effect = has_effect;
    }
}

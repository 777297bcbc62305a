#include "runner/emulator/explain/warnings.h"

bool warnings_have_room(const struct warnings *warnings, enum note_kind kind, uint32_t line)
{
    if (warnings->count == WARNING_LIMIT)
        return false;

    for (uint32_t i = 0; i < warnings->count; i++) {
        if (warnings->list[i].note.kind == kind && warnings->list[i].note.line == line)
            return false;
    }
    return true;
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

void warnings_list(const struct warnings *warnings, struct insights *out)
{
    for (uint32_t i = 0; i < warnings->count && out->note_count < NOTE_LIMIT; i++) {
        if (!is_mirrored(out, &warnings->list[i].note))
            out->notes[out->note_count++] = warnings->list[i].note;
    }
}

#include "runner/grading/diagnostics.h"

#include "base/memory.h"
#include "base/rounding.h"
#include "runner/compile/listing.h"
#include "runner/compile/messages.h"
#include "runner/emulator/ptx/demangle.h"

#include <math.h>
#include <string.h>

static const char *const note_names[NOTE_KIND_COUNT] = {
    [NOTE_RACE] = "race",
    [NOTE_UNINITIALIZED] = "uninitialized",
    [NOTE_BARRIER] = "barrier",
    [NOTE_ABSENT_LANE] = "barrier",
    [NOTE_WRONG_VALUE] = "wrong_value",
    [NOTE_UNWRITTEN] = "unwritten",
    [NOTE_POSSIBLE_RACE] = "race",
    [NOTE_POSSIBLY_UNINITIALIZED] = "uninitialized",
    [NOTE_POSSIBLE_BARRIER] = "barrier",
    [NOTE_POSSIBLY_ABSENT_LANE] = "barrier",
    [NOTE_OVERFLOW] = "overflow",
    [NOTE_POLLED_COPY] = "race",
    [NOTE_ATOMIC_ORDER] = "race",
    [NOTE_DOUBLE_PRECISION] = "double_precision",
    [NOTE_UNCOALESCED] = "uncoalesced",
    [NOTE_BANK_CONFLICT] = "bank_conflict",
    [NOTE_DIVERGENCE] = "divergence",
    [NOTE_FEW_THREADS] = "few_threads",
    [NOTE_REUSE] = "reuse",
    [NOTE_ATOMIC_CONTENTION] = "atomic_contention",
    [NOTE_EARLY_STORE] = "early_store",
    [NOTE_IDLE_BLOCKS] = "idle_blocks",
    [NOTE_REGISTER_SPILL] = "register_spill",
    [NOTE_OCCUPANCY] = "occupancy",
    [NOTE_THREAD_WORK] = "thread_work",
    [NOTE_VECTOR_ACCESS] = "vector_access",
    [NOTE_BARRIERS] = "barriers",
    [NOTE_LAUNCHES] = "launches",
    [NOTE_HOST_COPIES] = "host_copies",
    [NOTE_UNCHECKED] = "unchecked",
};

/* Registers are spilled to local memory in function '_Z1kPf', 40 bytes spill stores, ... */
static void add_spill(struct result *result, const char *text, const char *ptx)
{
    AUTO_FREE char *symbol = messages_quoted_name(text);
    const char *figures = strstr(text, "', ");

    if (!symbol || !figures)
        return;

    /* What a function that is called saves across its own calls counts as spills too. */
    AUTO_FREE char *declaration = xformat(".entry %s(", symbol);
    if (!strstr(ptx, declaration))
        return;

    AUTO_FREE char *message = xformat(
        "Each thread of %s needs more registers than it may have, so %lu bytes of its values are "
        "stored to slow local memory. Keep fewer values at once, unroll less, or relax "
        "__launch_bounds__.",
        demangle_string(symbol).text, strtoul(figures + strlen("', "), NULL, 10));
    result_add_diagnostic(result, note_names[NOTE_REGISTER_SPILL], SEVERITY_HINT,
                          listing_line_of_function(ptx, symbol), message);
}

void diagnostics_add_compiled(struct result *result, const struct executable *executable)
{
    const char *output = text_string(&executable->output);
    struct compiler_message message;

    while (messages_next(&output, &message)) {
        if (string_starts_with(message.text, "Registers are spilled"))
            add_spill(result, message.text, text_string(&executable->ptx));
        else if (message.line > 0)
            result_add_diagnostic(result, "compile",
                                  message.is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
                                  message.line, message.text);
    }
}

static struct diagnostic *add_note(struct result *result, const struct note *note)
{
    enum severity severity = note_is_error(note->kind)  ? SEVERITY_ERROR
                             : note_is_hint(note->kind) ? SEVERITY_HINT
                                                        : SEVERITY_WARNING;
    struct diagnostic *added =
        result_add_diagnostic(result, note_names[note->kind], severity, note->line, note->message);

    if (added)
        added->other_line = note->other_line;
    return added;
}

void diagnostics_add_notes(struct result *result, const struct insights *insights, bool call_failed)
{
    for (uint32_t i = 0; i < insights->note_count; i++) {
        if (call_failed || !note_is_suspicion(insights->notes[i].kind))
            add_note(result, &insights->notes[i]);
    }
}

static void move_to_end(struct result *result, size_t index)
{
    struct diagnostic *list = result->diagnostics;
    struct diagnostic moved = list[index];

    memmove(&list[index], &list[index + 1], (result->diagnostic_count - index - 1) * sizeof *list);
    list[result->diagnostic_count - 1] = moved;
}

/* The model's hint takes the place of the compiler's, which begins with the same words. */
static struct diagnostic *weigh_spill(struct result *result, const struct note *hint,
                                      size_t *earlier_count)
{
    for (size_t i = 0; i < *earlier_count; i++) {
        struct diagnostic *spill = &result->diagnostics[i];

        if (!string_equal(spill->kind, note_names[NOTE_REGISTER_SPILL]) ||
            strncmp(spill->message, hint->message, strcspn(hint->message, ",")) != 0)
            continue;

        free(spill->message);
        spill->message = xstrdup(hint->message);
        move_to_end(result, i);
        --*earlier_count;
        return &result->diagnostics[result->diagnostic_count - 1];
    }
    return NULL;
}

void diagnostics_add_hints(struct result *result, const struct forecast *forecast,
                           const struct signature *signature)
{
    size_t earlier_count = result->diagnostic_count;

    for (const struct note *hint = forecast->hints; hint < forecast->hints + forecast->hint_count;
         hint++) {
        if (hint->kind == NOTE_DOUBLE_PRECISION && signature_has_type(signature, ELEMENT_F64))
            continue;

        struct diagnostic *added = hint->kind == NOTE_REGISTER_SPILL
                                       ? weigh_spill(result, hint, &earlier_count)
                                       : add_note(result, hint);
        if (added && hint->kind != NOTE_UNCHECKED && isfinite(hint->saves_us)) {
            added->has_saving = true;
            added->saves_us = four_figures(hint->saves_us);
        }
    }

    /* Those that the model cannot weigh come after. */
    for (size_t at = 0; earlier_count > 0; earlier_count--) {
        if (result->diagnostics[at].severity == SEVERITY_HINT)
            move_to_end(result, at);
        else
            at++;
    }
}

#include "runner/grading/diagnostics.h"

#include "base/memory.h"
#include "base/rounding.h"
#include "runner/compile/listing.h"
#include "runner/compile/messages.h"
#include "runner/emulator/ptx/demangle.h"

#include <math.h>
#include <string.h>

/* Of each kind and severity. */
#define DIAGNOSTIC_LIMIT 10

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
    [NOTE_OCCUPANCY] = "occupancy",
    [NOTE_THREAD_WORK] = "thread_work",
    [NOTE_VECTOR_ACCESS] = "vector_access",
    [NOTE_BARRIERS] = "barriers",
    [NOTE_LAUNCHES] = "launches",
    [NOTE_HOST_COPIES] = "host_copies",
    [NOTE_UNCHECKED] = "unchecked",
};

cJSON *diagnostics_add(cJSON *list, const char *kind, const char *severity, uint32_t line,
                       const char *message)
{
    const cJSON *earlier;
    int alike = 0;

    cJSON_ArrayForEach (earlier, list) {
        if (string_equal(json_string(earlier, "kind", ""), kind) &&
            string_equal(json_string(earlier, "severity", ""), severity) &&
            (++alike == DIAGNOSTIC_LIMIT || json_number(earlier, "line", 0) == line))
            return NULL;
    }

    cJSON *diagnostic = json_append_object(list);
    json_add_string(diagnostic, "kind", kind);
    json_add_string(diagnostic, "severity", severity);
    if (line > 0)
        json_add_number(diagnostic, "line", line);
    json_add_string(diagnostic, "message", message);
    return diagnostic;
}

/* Registers are spilled to local memory in function '_Z1kPf', 40 bytes spill stores, ... */
static void add_spill(cJSON *list, const char *text, const char *ptx)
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
    diagnostics_add(list, "register_spill", "hint", listing_line_of_function(ptx, symbol), message);
}

void diagnostics_add_compiled(cJSON *list, const struct executable *executable)
{
    const char *output = text_string(&executable->output);
    struct compiler_message message;

    while (messages_next(&output, &message)) {
        if (string_starts_with(message.text, "Registers are spilled"))
            add_spill(list, message.text, text_string(&executable->ptx));
        else if (message.line > 0)
            diagnostics_add(list, "compile", message.is_error ? "error" : "warning", message.line,
                            message.text);
    }
}

static bool has_doubles(const struct signature *signature)
{
    for (size_t i = 0; i < signature->count; i++) {
        if (signature->parameters[i].type == ELEMENT_F64)
            return true;
    }
    return false;
}

static cJSON *add_note(cJSON *list, const struct note *note)
{
    const char *severity = note_is_error(note->kind)  ? "error"
                           : note_is_hint(note->kind) ? "hint"
                                                      : "warning";
    cJSON *added =
        diagnostics_add(list, note_names[note->kind], severity, note->line, note->message);

    if (added && note->other_line > 0)
        json_add_number(added, "other_line", note->other_line);
    return added;
}

void diagnostics_add_notes(cJSON *list, const struct insights *insights, bool call_failed)
{
    for (uint32_t i = 0; i < insights->note_count; i++) {
        if (call_failed || !note_is_suspicion(insights->notes[i].kind))
            add_note(list, &insights->notes[i]);
    }
}

void diagnostics_add_hints(cJSON *list, const struct forecast *forecast,
                           const struct signature *signature)
{
    cJSON *earlier = list->child;
    int earlier_count = cJSON_GetArraySize(list);

    for (const struct note *hint = forecast->hints; hint < forecast->hints + forecast->hint_count;
         hint++) {
        if (hint->kind == NOTE_DOUBLE_PRECISION && has_doubles(signature))
            continue;

        cJSON *added = add_note(list, hint);
        if (added && hint->kind != NOTE_UNCHECKED && isfinite(hint->saves_us))
            json_add_number(added, "saves_us", four_figures(hint->saves_us));
    }

    /* Those that the model cannot weigh come after. */
    for (cJSON *next; earlier_count-- > 0; earlier = next) {
        next = earlier->next;
        if (string_equal(json_string(earlier, "severity", ""), "hint"))
            cJSON_AddItemToArray(list, cJSON_DetachItemViaPointer(list, earlier));
    }
}

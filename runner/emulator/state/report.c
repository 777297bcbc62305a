/* Faults of a running kernel: who, where and what to do. */
#include "runner/emulator/state/state.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/emulator/ptx/demangle.h"

/* The caller's to free. */
static char *word_message(const struct block *block, uint32_t thread, const char *what)
{
    return xformat("Thread %s of block (%u, %u, %u) %s The kernel is %s.",
                   thread_label(block->launch, thread).text, block->index[0], block->index[1],
                   block->index[2], what,
                   demangle(block->launch->program->kernel->source->name).text);
}

void report_warning(struct block *block, uint32_t thread, struct note note, const char *what)
{
    AUTO_FREE char *message = word_message(block, thread, what);
    struct warning warning = {block->turn, note};

    snprintf(warning.note.message, sizeof warning.note.message, "%s", message);
    warnings_add(&block->warnings, &warning);
}

bool report(const struct warp *warp, const struct instruction *instruction, unsigned lane,
            enum fault_kind kind, const char *format, ...)
{
    const struct block *block = warp->block;
    AUTO_TEXT struct text what = {0};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&what, format, arguments);
    va_end(arguments);

    AUTO_FREE char *message =
        word_message(block, warp->index * WARP_SIZE + lane, text_string(&what));
    fault_set(block->fault, kind, warp_line(warp, instruction), "%s", message);
    return false;
}

bool report_unsupported(const struct warp *warp, const struct instruction *instruction,
                        unsigned lane)
{
    AUTO_TEXT struct text statement = {0};
    bool follows_blank = false;

    for (const char *at = instruction->text; *at && *at != ';' && statement.length < 120; at++) {
        bool is_blank = *at <= ' ' || *at > '~';

        if (!is_blank && follows_blank)
            text_add_char(&statement, ' ');
        if (!is_blank)
            text_add_char(&statement, *at);
        follows_blank = is_blank;
    }

    return report(warp, instruction, lane, FAULT_UNSUPPORTED,
                  "reaches the instruction `%s`, which the emulator cannot run. Do without it, or "
                  "run on a GPU.",
                  text_string(&statement));
}

bool report_time(const struct warp *warp, const struct instruction *instruction, unsigned lane)
{
    return report(warp, instruction, lane, FAULT_TIME,
                  "was still running when the emulator's step budget ran out. Look for a loop that "
                  "never ends, for work that every thread repeats, or for a wait on a later block: "
                  "here blocks run one after another.");
}

void report_note(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 enum note_kind kind, const char *format, ...)
{
    struct note note = {kind, warp_line(warp, instruction)};
    AUTO_TEXT struct text text = {0};
    va_list arguments;

    if (!warnings_have_room(&warp->block->warnings, kind, note.line))
        return;

    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    report_warning(warp->block, warp->index * WARP_SIZE + lane, note, text_string(&text));
}

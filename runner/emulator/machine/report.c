/* Faults of a running kernel: who, where and what to do. */
#include "runner/emulator/machine/machine.h"

#include "base/text.h"
#include "runner/emulator/ptx/demangle.h"

/* A function from a header has no lines of the user's: the call that led to it has. */
static uint32_t find_line(const struct warp *warp, const struct instruction *instruction)
{
    uint32_t line = instruction->line;

    for (const struct frame *frame = warp->frame; !line && frame && frame->caller;
         frame = frame->caller)
        line = frame->call->line;
    return line;
}

bool report(const struct warp *warp, const struct instruction *instruction, unsigned lane,
            enum fault_kind kind, const char *format, ...)
{
    const struct block *block = warp->block;
    const struct row *thread = block->launch->thread_indexes[warp->index];
    AUTO_TEXT struct text what = {0};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&what, format, arguments);
    va_end(arguments);

    fault_set(block->fault, kind, find_line(warp, instruction),
              "Thread (%u, %u, %u) of block (%u, %u, %u) %s The kernel is %s.",
              thread[0].lanes[lane], thread[1].lanes[lane], thread[2].lanes[lane], block->index[0],
              block->index[1], block->index[2], text_string(&what),
              demangle(block->launch->program->kernel->source->name).text);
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

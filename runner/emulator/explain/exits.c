#include "runner/emulator/explain/exits.h"

#include "base/memory.h"
#include "runner/emulator/state/state.h"

#define INSTRUCTIONS_SCANNED_PER_STEP 2

static bool is_exit(const struct instruction *instruction)
{
    return instruction->operation == OP_RETURN || instruction->operation == OP_EXIT;
}

static bool may_wait(const struct instruction *instruction)
{
    return instruction->family == FAMILY_BARRIER || instruction->operation == OP_CALL;
}

void exits_trace(struct function *function)
{
    struct instruction *code = function->instructions;
    uint32_t count = function->instruction_count;
    uint32_t first = 0;

    while (first < count && !may_wait(&code[first]))
        first++;

    /* Whether a thread at each instruction exits with no further choice. */
    AUTO_FREE bool *leaves = xcalloc(count + 1, sizeof *leaves);
    for (uint32_t i = count; i-- > first;) {
        bool is_forward = code[i].operation == OP_BRANCH && code[i].target > i;
        bool taken_leaves = is_exit(&code[i]) || (is_forward && leaves[code[i].target]);

        if (!instruction_ends_block(&code[i]))
            leaves[i] = leaves[i + 1] && code[i].family != FAMILY_BARRIER;
        else if (!code[i].guard.type)
            leaves[i] = taken_leaves;
        else
            code[i].flags |=
                (taken_leaves ? FLAG_TAKEN_LEAVES : 0) | (leaves[i + 1] ? FLAG_UNTAKEN_LEAVES : 0);
    }
}

void exits_note(struct warp *warp, const struct instruction *branch, uint32_t lanes, uint32_t taken)
{
    struct exits *exits = &warp->block->exits;
    uint32_t leaving = (branch->flags & FLAG_TAKEN_LEAVES ? taken : 0) |
                       (branch->flags & FLAG_UNTAKEN_LEAVES ? lanes & ~taken : 0);

    if (!leaving || warp->frame->caller || exits->count == EXIT_LIMIT)
        return;

    for (uint32_t i = 0; i < exits->count; i++) {
        if (exits->branches[i] == branch)
            return;
    }
    exits->branches[exits->count] = branch;
    exits->threads[exits->count++] = warp->index * WARP_SIZE + first_lane(leaving);
}

/* Without going round a loop. */
static bool leads_to(const struct function *function, const struct instruction *from,
                     const struct instruction *to)
{
    size_t start = from - function->instructions;
    size_t length = to - from;
    AUTO_FREE bool *is_reached = xcalloc(length + 1, sizeof *is_reached);

    is_reached[0] = true;
    for (size_t i = 0; i < length; i++) {
        if (!is_reached[i])
            continue;

        if (from[i].operation == OP_BRANCH && from[i].target >= start &&
            from[i].target - start <= length)
            is_reached[from[i].target - start] = true;
        is_reached[i + 1] |= !instruction_ends_block(&from[i]) || from[i].guard.type;
    }
    return is_reached[length];
}

void exits_check(struct warp *warp, const struct path *path)
{
    struct block *block = warp->block;
    struct exits *exits = &block->exits;
    const struct instruction *barrier = path->next;

    for (const struct frame *frame = path->frame; frame->caller; frame = frame->caller)
        barrier = frame->call;

    /* Threads that leave a loop of barriers sooner than others have skipped none. */
    bool has_looped = exits->last_barrier && exits->last_barrier >= barrier;
    for (uint32_t i = 0; i < exits->count && !has_looped; i++) {
        if (exits->branches[i] < barrier)
            continue;

        block->steps += (exits->branches[i] - barrier) / INSTRUCTIONS_SCANNED_PER_STEP;
        warp_enter(warp, path->frame);
        if (leads_to(block->launch->program->kernel, barrier, exits->branches[i]))
            report_note(warp, path->next, first_lane(path->lanes), NOTE_BARRIER,
                        "waits at a barrier that thread %s went past without reaching it. Every "
                        "thread of a block that has not returned must reach the same "
                        "__syncthreads(): move it out of any condition or loop that differs "
                        "between threads.",
                        thread_label(block->launch, exits->threads[i]).text);
    }
    *exits = (struct exits){barrier};
}

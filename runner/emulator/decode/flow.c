/* Lays a function's basic blocks out so that, loops apart, every branch goes forward, and each
 * loop's blocks lie together. A warp always runs the lanes that are furthest behind, so in this
 * layout lanes that parted meet again at the first block that they have in common. */
#include "runner/emulator/decode/decoder.h"

#include "base/memory.h"

/* After this many visits to blocks the remaining loops stay as they are, which only costs speed. */
#define WORK_LIMIT 100000000

struct layout {
    struct basic_block *blocks;
    uint32_t block_count;
    uint32_t *order; /* the blocks that can be reached */
    uint32_t length;
    uint32_t *marks; /* for each block, 1 + the head of the last loop that it was found in */
    uint64_t work;
};

struct basic_block *flow_find_blocks(const struct function *function, uint32_t *count)
{
    const struct instruction *instructions = function->instructions;
    uint32_t length = function->instruction_count;
    AUTO_FREE bool *starts_block = xcalloc(length + 1, sizeof *starts_block);
    AUTO_FREE uint32_t *block_of = xcalloc(length, sizeof *block_of);

    for (uint32_t i = 0; i < length; i++) {
        if (instruction_ends_block(&instructions[i]))
            starts_block[i + 1] = true;
        if (instructions[i].operation == OP_BRANCH)
            starts_block[instructions[i].target] = true;
    }
    for (uint32_t i = 1; i < length; i++)
        block_of[i] = block_of[i - 1] + starts_block[i];

    *count = block_of[length - 1] + 1;
    struct basic_block *blocks = xcalloc(*count, sizeof *blocks);
    for (uint32_t i = 0; i < length; i++) {
        const struct instruction *last = &instructions[i];
        struct basic_block *block = &blocks[block_of[i]];
        bool falls_through = !instruction_ends_block(last) || last->guard.type;

        if (starts_block[i])
            block->first = i;
        block->end = i + 1;
        block->successors[0] = falls_through && i + 1 < length ? block_of[i + 1] : NO_BLOCK;
        block->successors[1] = last->operation == OP_BRANCH ? block_of[last->target] : NO_BLOCK;
    }
    return blocks;
}

/* Reverse postorder. The branch is followed first, so that the fall-through comes out first. */
static void order_forward(struct layout *layout)
{
    AUTO_FREE uint32_t *stack = xcalloc(layout->block_count, sizeof *stack);
    AUTO_FREE uint8_t *visits = xcalloc(layout->block_count, sizeof *visits);
    uint32_t depth = 1;
    uint32_t start = layout->block_count;

    while (depth > 0) {
        uint32_t block = stack[depth - 1];

        if (visits[block] == 2) {
            layout->order[--start] = block;
            depth--;
            continue;
        }

        uint32_t next = layout->blocks[block].successors[1 - visits[block]];
        visits[block]++;
        if (next != NO_BLOCK && visits[next] == 0)
            stack[depth++] = next;
    }

    layout->length = layout->block_count - start;
    memmove(layout->order, layout->order + start, layout->length * sizeof *layout->order);
}

/* Marks the blocks after the head that lead back to it. */
static void mark_loop(struct layout *layout, uint32_t position)
{
    uint32_t mark = layout->order[position] + 1;
    bool changed = true;

    layout->marks[layout->order[position]] = mark;
    while (changed && layout->work < WORK_LIMIT) {
        changed = false;
        layout->work += layout->length - position;

        for (uint32_t at = layout->length - 1; at > position; at--) {
            uint32_t block = layout->order[at];

            for (int edge = 0; edge < 2 && layout->marks[block] != mark; edge++) {
                uint32_t next = layout->blocks[block].successors[edge];

                if (next != NO_BLOCK && layout->marks[next] == mark) {
                    layout->marks[block] = mark;
                    changed = true;
                }
            }
        }
    }
}

/* Moves a loop's blocks up behind its head, and keeps their order and that of the others. */
static void gather_loop(struct layout *layout, uint32_t position, uint32_t *others)
{
    uint32_t mark = layout->order[position] + 1;
    uint32_t end = position;
    uint32_t other_count = 0;

    mark_loop(layout, position);
    for (uint32_t at = position; at < layout->length; at++) {
        uint32_t block = layout->order[at];

        if (layout->marks[block] == mark)
            layout->order[end++] = block;
        else
            others[other_count++] = block;
    }
    memcpy(layout->order + end, others, other_count * sizeof *others);
}

static void gather_loops(struct layout *layout)
{
    AUTO_FREE uint32_t *others = xcalloc(layout->block_count, sizeof *others);
    AUTO_FREE bool *is_passed = xcalloc(layout->block_count, sizeof *is_passed);
    AUTO_FREE bool *is_head = xcalloc(layout->block_count, sizeof *is_head);

    for (uint32_t at = 0; at < layout->length; at++) {
        for (int edge = 0; edge < 2; edge++) {
            uint32_t next = layout->blocks[layout->order[at]].successors[edge];

            if (next != NO_BLOCK && is_passed[next])
                is_head[next] = true;
        }
        is_passed[layout->order[at]] = true;
    }

    for (uint32_t at = 0; at < layout->length && layout->work < WORK_LIMIT; at++) {
        if (is_head[layout->order[at]])
            gather_loop(layout, at, others);
    }
}

/* Moves a block's instructions to `out`, with branches that name blocks. Gives how many. */
static uint32_t move_block(struct function *function, const struct basic_block *block,
                           uint32_t following, struct instruction *out)
{
    uint32_t count = block->end - block->first;
    uint32_t fall_through = block->successors[0];

    memcpy(out, function->instructions + block->first, count * sizeof *out);
    memset(function->instructions + block->first, 0, count * sizeof *out);

    struct instruction *last = &out[count - 1];
    if (last->operation == OP_BRANCH) {
        last->target = block->successors[1];
        if (last->target == following && fall_through == NO_BLOCK) {
            instruction_free(last);
            return count - 1;
        }
        if (last->target == following) {
            last->target = fall_through;
            last->guard.negated = !last->guard.negated;
            return count;
        }
    }

    if (fall_through != NO_BLOCK && fall_through != following)
        out[count++] = (struct instruction){.operands = xcalloc(0, sizeof(struct operand)),
                                            .operation = OP_BRANCH,
                                            .target = fall_through,
                                            .line = last->line,
                                            .text = last->text};
    return count;
}

static void rewrite(struct function *function, const struct layout *layout)
{
    size_t room = (size_t)function->instruction_count + layout->length + 1;
    struct instruction *out = xcalloc(room, sizeof *out);
    AUTO_FREE uint32_t *starts = xcalloc(layout->block_count, sizeof *starts);
    uint32_t count = 0;

    for (uint32_t at = 0; at < layout->length; at++) {
        uint32_t following = at + 1 < layout->length ? layout->order[at + 1] : NO_BLOCK;

        starts[layout->order[at]] = count;
        count += move_block(function, &layout->blocks[layout->order[at]], following, out + count);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (out[i].operation == OP_BRANCH)
            out[i].target = starts[out[i].target];
    }

    /* What is left cannot be reached. */
    for (uint32_t i = 0; i < function->instruction_count; i++)
        instruction_free(&function->instructions[i]);
    free(function->instructions);
    function->instructions = out;
    function->instruction_count = count;
}

void flow_order(struct function *function)
{
    struct layout layout = {0};

    layout.blocks = flow_find_blocks(function, &layout.block_count);
    layout.order = xcalloc(layout.block_count, sizeof *layout.order);
    layout.marks = xcalloc(layout.block_count, sizeof *layout.marks);

    order_forward(&layout);
    gather_loops(&layout);
    rewrite(function, &layout);

    free(layout.blocks);
    free(layout.order);
    free(layout.marks);
}

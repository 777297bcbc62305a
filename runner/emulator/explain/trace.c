#include "runner/emulator/explain/trace.h"

#include "runner/emulator/explain/faults.h"
#include "runner/emulator/program/loops.h"
#include "runner/emulator/ptx/demangle.h"
#include "runner/emulator/state/view.h"

#define FOLDED_FLOAT 0x7fc00000
#define FOLDED_DOUBLE 0x7ff8000000000000

void trace_find_folded(const struct function *function, struct program *program,
                       const uint64_t *constants)
{
    for (uint32_t i = 0; i < function->instruction_count && !program->folded_line; i++) {
        const struct instruction *instruction = &function->instructions[i];

        for (unsigned j = 0; j < instruction->source_count; j++) {
            const struct operand *source = &instruction_sources(instruction)[j];
            uint64_t value =
                source->type && source->bank == BANK_CONSTANTS ? constants[source->row / 2] : 0;

            if (value == FOLDED_FLOAT || value == FOLDED_DOUBLE)
                program->folded_line = instruction->line;
        }
    }
}

struct tracer {
    const struct timeline *timeline;
    struct history *history;
    const struct region *region;
    uint32_t size;  /* of an element */
    uint64_t count; /* of elements */
    uint64_t index; /* of the wrong one */
    struct text name;
};

static uint64_t address_of(const struct tracer *tracer, uint64_t index)
{
    return tracer->region->address + index * tracer->size;
}

/* The last store or atomic of a kernel's to the element, or NULL. */
static const struct touch *find_write(const struct tracer *tracer, uint64_t index)
{
    uint64_t address = address_of(tracer, index);
    const struct history_page *page = history_page(tracer->history, address);
    const struct touch *touch = history_find(page, PLANE_UPDATE, address);

    if (!touch->serial)
        touch = history_find(page, PLANE_WRITE, address);

    /* An atomic that changed nothing is kept as a read. */
    if (!touch->serial && history_find(page, PLANE_READ, address)->traits & TRAIT_ATOMIC)
        touch = history_find(page, PLANE_READ, address);
    if (!touch->serial || !timeline_find(tracer->timeline, touch->serial)->program)
        return NULL;
    if (touch->bytes & touch_bytes(address, tracer->size))
        return touch;

    /* A word keeps only its last store, so the value must tell of its other parts. */
    uint32_t poison = POISON_WORD >> address % 4 * 8;
    return memcmp(tracer->region->host + index * tracer->size, &poison, tracer->size) != 0 ? touch
                                                                                           : NULL;
}

/* The last transfer to the wrong element, or NULL. */
static const struct task *find_transfer(const struct tracer *tracer)
{
    for (size_t i = tracer->timeline->count; i-- > 0;) {
        const struct task *task = &tracer->timeline->tasks[i];

        if (!task->program && address_of(tracer, tracer->index) - task->destination < task->bytes)
            return task;
    }
    return NULL;
}

static struct note *add_note(struct insights *out, struct note note, const struct text *message)
{
    struct note *added = &out->notes[out->note_count++];

    *added = note;
    snprintf(added->message, sizeof added->message, "%s", text_string(message));
    return added;
}

static bool is_nan(const struct tracer *tracer)
{
    uint64_t bits = bytes_load(tracer->region->host + tracer->index * tracer->size, tracer->size);

    if (tracer->size == 8)
        return bits << 1 > 0x7ffULL << 53;
    return tracer->size == 4 && (bits & INT32_MAX) > 0x7f800000;
}

static void blame_store(const struct tracer *tracer, const struct touch *write,
                        struct insights *out)
{
    const struct task *task = timeline_find(tracer->timeline, write->serial);
    uint64_t block = task_block(task, write->serial - task->first_serial);
    AUTO_TEXT struct text message = {0};
    AUTO_TEXT struct text cause = {0};

    text_format(&message,
                "Thread %s of block %s was the last to %s %s, the first wrong element. "
                "The kernel is %s.",
                index_label(write->thread, task->shape.block).text,
                index_label(block, task->shape.grid).text,
                write->traits & TRAIT_ATOMIC ? "update" : "write", text_string(&tracer->name),
                demangle(task->program->kernel->source->name).text);
    add_note(out, (struct note){NOTE_WRONG_VALUE, write->line}, &message);

    if (task->program->folded_line == 0 || !is_nan(tracer))
        return;
    text_add(&cause, "The compiler has put a constant NaN here, and the wrong element is a NaN. "
                     "Unless you wrote one, it stands for arithmetic on a variable or local array "
                     "that was never set: give that a value where it is declared, as in float sum "
                     "= 0.");
    add_note(out, (struct note){NOTE_POSSIBLY_UNINITIALIZED, task->program->folded_line}, &cause);
}

/* What one launch wrote of the output. */
struct coverage {
    const struct task *task;
    uint64_t threads;
    uint64_t written;
    uint64_t written_after; /* the wrong element */
    uint64_t by_first_block;
    uint64_t by_last_block;
    uint64_t by_first_slice[3]; /* the blocks at either end of each axis */
    uint64_t by_last_slice[3];
    uint64_t repeated; /* whose last store left them as they were */
    uint32_t line;     /* of the last store before the wrong element */
};

/* The launch that wrote the nearest element, from before if possible. */
static const struct task *find_neighbour(const struct tracer *tracer)
{
    const struct touch *write = NULL;

    for (uint64_t i = tracer->index; i-- > 0 && !write;)
        write = find_write(tracer, i);
    for (uint64_t i = tracer->index + 1; i < tracer->count && !write; i++)
        write = find_write(tracer, i);
    return write ? timeline_find(tracer->timeline, write->serial) : NULL;
}

static struct coverage measure(const struct tracer *tracer, const struct task *task)
{
    uint64_t blocks = index_count(task->shape.grid);
    struct coverage coverage = {task, blocks * index_count(task->shape.block)};

    for (uint64_t i = 0; i < tracer->count; i++) {
        const struct touch *write = find_write(tracer, i);
        uint64_t turn = write ? write->serial - (uint64_t)task->first_serial : blocks;

        if (turn >= blocks)
            continue;

        uint32_t block[3];
        index_split(task_block(task, turn), task->shape.grid, block);
        for (int axis = 0; axis < 3; axis++) {
            coverage.by_first_slice[axis] += block[axis] == 0;
            coverage.by_last_slice[axis] += block[axis] + 1 == task->shape.grid[axis];
        }

        coverage.line = i < tracer->index ? write->line : coverage.line;
        coverage.repeated += (write->traits & TRAIT_REDUNDANT) != 0;
        coverage.written++;
        coverage.written_after += i > tracer->index;
        coverage.by_first_block += task_block(task, turn) == 0;
        coverage.by_last_block += task_block(task, turn) == blocks - 1;
    }
    return coverage;
}

/* The axis along which the element's neighbour was written by the grid's last thread, or -1. */
static int find_edge(const struct tracer *tracer, const struct coverage *coverage)
{
    const struct task *task = coverage->task;
    const struct touch *write = tracer->index > 0 ? find_write(tracer, tracer->index - 1) : NULL;
    const struct launch_shape *shape = &task->shape;
    uint32_t block[3];
    uint32_t thread[3];

    if (!write || timeline_find(tracer->timeline, write->serial) != task)
        return -1;

    index_split(task_block(task, write->serial - task->first_serial), shape->grid, block);
    index_split(write->thread, shape->block, thread);

    /* At a corner with nothing written beyond it, the rows are whole, so it is the slower axis. */
    int edge = -1;
    for (int axis = 0; axis < 3 && (edge < 0 || coverage->written_after == 0); axis++) {
        if (block[axis] + 1 == shape->grid[axis] && thread[axis] + 1 == shape->block[axis] &&
            block[axis] + thread[axis] > 0)
            edge = axis;
    }
    return edge;
}

/* Whether the output stops short although the last block did a full share. */
static bool has_run_out(const struct coverage *coverage)
{
    return coverage->written_after == 0 && coverage->by_first_block == coverage->by_last_block &&
           (index_count(coverage->task->shape.grid) > 1 ||
            coverage->written % coverage->threads == 0);
}

/* The axis along which the first blocks have less to show than the last, or -1. Where blocks write
 * the same elements, only the later one's stores are left. */
static int find_overlap(const struct coverage *coverage)
{
    for (int axis = 0; axis < 3; axis++) {
        if (coverage->by_first_slice[axis] < coverage->by_last_slice[axis])
            return axis;
    }
    return -1;
}

/* False if nothing shows that the grid ends too soon. */
static bool explain_short_grid(struct text *text, const struct tracer *tracer,
                               const struct coverage *coverage)
{
    const struct task *task = coverage->task;
    int axis = find_edge(tracer, coverage);
    bool is_flat = coverage->threads == (uint64_t)task->shape.grid[0] * task->shape.block[0];
    bool has_loop = loops_repeat_store(task->program->kernel, coverage->line);

    if (axis >= 0 && !is_flat)
        text_format(text,
                    "The grid is too small along %c%s: its last thread there wrote the element "
                    "before. Round the number of blocks up, and check which size each axis covers.",
                    "xyz"[axis], has_loop ? ", unless the loop around the store is at fault" : "");
    else if (!(axis >= 0 && coverage->written_after == 0) && !has_run_out(coverage))
        return false;
    else if (has_loop)
        text_add(text, "The output stops where the last block does. Check the step and the bound "
                       "of the loop around the store. If each thread has a fixed share, the grid "
                       "is too small: round the number of blocks up.");
    else
        text_add(text, "The grid is too small: the output stops where its last block does. Round "
                       "the number of blocks up, as in (N + threads - 1) / threads, or let each "
                       "thread loop.");
    return true;
}

static void explain_gap(struct text *text, const struct tracer *tracer, const struct task *task)
{
    struct coverage coverage = measure(tracer, task);
    int axis = find_overlap(&coverage);

    text_format(text, ": its %s thread%s wrote %s of the %s elements. ",
                count_label(coverage.threads).text, coverage.threads == 1 ? "" : "s",
                count_label(coverage.written).text, count_label(tracer->count).text);

    if (axis < 0 && explain_short_grid(text, tracer, &coverage))
        return;

    /* All that the first blocks lack must have been stored twice. */
    if (axis >= 0 && 2 * coverage.by_first_slice[axis] < coverage.by_last_slice[axis] &&
        coverage.repeated >= coverage.by_last_slice[axis] - coverage.by_first_slice[axis])
        text_format(text,
                    "Blocks along %c wrote the same elements over again. Check that the index "
                    "uses blockIdx.%c, times a block's share.",
                    "xyz"[axis], "xyz"[axis]);
    else if (coverage.written_after > 0 || coverage.threads >= tracer->count)
        text_format(text,
                    "%s, so look for a branch that skips the store, or an index that misses "
                    "this element.",
                    coverage.written_after > 0 ? "It wrote later ones"
                                               : "There is a thread for each");
    else
        text_add(text, "Check the size of the grid, and the bounds of the loops and conditions "
                       "around the store.");
}

static const struct task *find_last_launch(const struct timeline *timeline)
{
    for (size_t i = timeline->count; i-- > 0;) {
        if (timeline->tasks[i].program)
            return &timeline->tasks[i];
    }
    return NULL;
}

/* `task` is NULL if no kernel wrote to the output at all. */
static void blame_launch(const struct tracer *tracer, const struct task *task, struct insights *out)
{
    const struct task *launch = task ? task : find_last_launch(tracer->timeline);
    AUTO_TEXT struct text message = {0};

    if (!launch)
        return;

    text_format(&message, "This launch of %s never wrote %s",
                demangle(launch->program->kernel->source->name).text, text_string(&tracer->name));
    if (task)
        explain_gap(&message, tracer, task);
    else
        text_format(&message,
                    ", and no kernel wrote any of %s. Check that the grid and the conditions "
                    "around the store "
                    "cover this size, and which pointer the kernel is given.",
                    tracer->region->name);
    add_note(out, (struct note){NOTE_UNWRITTEN}, &message)->site = launch->site;
}

static void blame_transfer(const struct tracer *tracer, const struct task *task,
                           struct insights *out)
{
    AUTO_TEXT struct text message = {0};

    text_format(&message, "This %s was the last to write %s, the first wrong element.",
                task_transfer_name(task), text_string(&tracer->name));
    add_note(out, (struct note){NOTE_WRONG_VALUE}, &message)->site = task->site;
}

void trace_element(const struct launch *launch, struct history *history, uint64_t address,
                   struct insights *out)
{
    const struct region *region = region_find(launch->memory, address, 1);

    if (!region || region->element_size == 0 || region->element_size > sizeof(uint64_t))
        return;

    uint32_t size = region->element_size;
    struct tracer tracer = {launch->timeline,
                            history,
                            region,
                            size,
                            region->size / size,
                            (address - region->address) / size};
    const struct touch *write = find_write(&tracer, tracer.index);
    const struct task *transfer = find_transfer(&tracer);

    memory_describe(&tracer.name, launch, address_of(&tracer, tracer.index), size, 0);
    if (write && (!transfer || transfer->first_serial < write->serial)) {
        blame_store(&tracer, write, out);
    } else {
        const struct task *neighbour = find_neighbour(&tracer);

        if (transfer && (!neighbour || neighbour < transfer))
            blame_transfer(&tracer, transfer, out);
        else
            blame_launch(&tracer, neighbour, out);
    }
    text_free(&tracer.name);
}

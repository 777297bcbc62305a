/* Frames: starting the kernel, calls, returns and exits. */
#include "runner/emulator/machine/machine.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/emulator/explain/marks.h"
#include "runner/emulator/explain/unset.h"
#include "runner/emulator/ptx/demangle.h"

#define DEPTH_LIMIT 1024
#define STACK_LIMIT (512 * KIB)

#define STEPS_PER_CALL 30
#define STEPS_PER_LANE_COPY 5
#define BYTES_COPIED_PER_STEP 8
#define BYTES_ALLOCATED_PER_STEP 2

static unsigned char *local_of(const struct warp *warp, const struct frame *frame, unsigned lane)
{
    return warp->local + (size_t)lane * warp->local_stride + frame->local_base;
}

static struct frame **spare_list(struct block *block, const struct function *function)
{
    return &block->spare_frames[function->source - block->launch->program->module->functions];
}

static size_t frame_size(const struct function *function)
{
    return (function->row_count + 1) * sizeof(struct row);
}

static struct frame *allocate_frame(struct block *block, const struct function *function)
{
    size_t bytes = frame_size(function);

    if (block->frame_bytes + block->spare_bytes + bytes > block->memory_limit)
        frames_free_spare(block);

    struct row *rows = aligned_alloc(sizeof *rows, bytes);
    if (!rows)
        return NULL;

    struct frame *frame = block_allocate(1, sizeof *frame);
    memset(rows, 0, bytes);
    frame->function = function;
    frame->rows = rows;
    return frame;
}

static struct frame *take_frame(struct block *block, const struct function *function)
{
    struct frame **spare = spare_list(block, function);
    struct frame *frame = *spare;
    size_t bytes = frame_size(function);

    if (bytes > block->memory_limit - block->frame_bytes)
        return NULL;

    if (frame) {
        *spare = frame->caller;
        block->spare_bytes -= bytes;
    } else {
        frame = allocate_frame(block, function);
    }

    block->frame_bytes += frame ? bytes : 0;
    if (block->most_frame_bytes < block->frame_bytes)
        block->most_frame_bytes = block->frame_bytes;
    return frame;
}

static void leave_frame(struct block *block, struct frame *frame, uint32_t lanes)
{
    frame->lanes &= ~lanes;
    if (frame->lanes == 0) {
        struct frame **spare = spare_list(block, frame->function);

        frame->caller = *spare;
        *spare = frame;
        block->frame_bytes -= frame_size(frame->function);
        block->spare_bytes += frame_size(frame->function);
    }
}

uint64_t frames_allocation_steps(const struct block *block)
{
    uint64_t local_bytes =
        (uint64_t)block->most_local_bytes * WARP_SIZE * block->launch->warp_count;

    return (block->most_frame_bytes + local_bytes) / BYTES_ALLOCATED_PER_STEP;
}

void frames_free_spare(struct block *block)
{
    for (uint32_t i = 0; i < block->launch->program->module->function_count; i++) {
        while (block->spare_frames[i]) {
            struct frame *frame = block->spare_frames[i];

            block->spare_frames[i] = frame->caller;
            free(frame->rows);
            free(frame->marks);
            free(frame);
        }
    }
    block->spare_bytes = 0;
}

static bool reserve_local(struct warp *warp, uint32_t bytes)
{
    struct block *block = warp->block;
    uint32_t stride = warp->local_stride * 2 < STACK_LIMIT ? warp->local_stride * 2 : STACK_LIMIT;

    if ((size_t)bytes * WARP_SIZE * block->launch->warp_count > block->memory_limit)
        return false;
    if (block->most_local_bytes < bytes)
        block->most_local_bytes = bytes;

    if (bytes <= warp->local_stride && warp->local)
        return true;
    if (stride < bytes)
        stride = bytes;

    uint16_t *origins =
        realloc(warp->local_origins, (stride / 4 + 1) * sizeof *origins * WARP_SIZE);
    if (!origins)
        return false;
    warp->local_origins = origins;

    unsigned char *local = malloc((size_t)stride * WARP_SIZE + 1);
    if (!local)
        return false;

    for (unsigned lane = 0; warp->local && lane < WARP_SIZE; lane++)
        memcpy(local + lane * stride, warp->local + lane * warp->local_stride, warp->local_stride);

    free(warp->local);
    warp->local = local;
    warp->local_stride = stride;
    return true;
}

static void unset_local(struct warp *warp, uint32_t lanes, uint32_t start, uint32_t size)
{
    for (uint32_t rest = size ? lanes : 0; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);

        memset(warp->local + (size_t)lane * warp->local_stride + start,
               (unsigned char)warp->block->launch->garbage, size);
        warp->block->steps += STEPS_PER_LANE_COPY + size / BYTES_COPIED_PER_STEP;
    }

    for (uint32_t offset = round_up(start, 4); offset < start + size; offset += 4) {
        uint16_t *origins = local_origin(warp, offset, 0);

        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            origins[lane] = lanes >> lane & 1 ? LOCAL_UNSET : origins[lane];
    }
}

/* Gives the lanes a fresh frame, and parks them at its start. NULL if memory has run out. */
static struct frame *enter_function(struct warp *warp, const struct function *function,
                                    uint32_t lanes, uint32_t local_base)
{
    struct block *block = warp->block;

    if (!reserve_local(warp, local_base + function->local_bytes))
        return NULL;

    struct frame *frame = take_frame(block, function);
    if (!frame)
        return NULL;

    *frame = (struct frame){function, .rows = frame->rows, .lanes = lanes, .local_base = local_base,
                            .marks = frame->marks};
    frame->local_end = local_base + function->local_bytes;
    marks_begin_frame(block, frame);
    unset_local(warp, lanes, local_base, function->local_bytes);

    warp_park(warp, (struct path){function->instructions, frame, lanes});
    return frame;
}

static bool report_memory(const struct warp *warp, const struct instruction *instruction,
                          uint32_t lanes)
{
    return report(warp, instruction, first_lane(lanes), FAULT_MEMORY,
                  "needs more memory for registers and local arrays than the emulator allows. Use "
                  "smaller arrays, smaller blocks or shallower recursion.");
}

bool call_kernel(struct warp *warp)
{
    const struct function *kernel = warp->block->launch->program->kernel;

    warp->frame = NULL;
    return enter_function(warp, kernel, warp->live, 0) ||
           report_memory(warp, kernel->instructions, warp->live);
}

/* Every lane is given as much as the one that asks for most, until the function returns. */
bool call_allocate(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct operand *sources = instruction_sources(instruction);
    uint64_t alignment = instruction->source_count > 1 ? lane_read(warp, &sources[1], 0) : 0;
    uint64_t start = round_up(warp->frame->local_end, alignment > 16 ? alignment : 16);
    uint64_t size = 0;

    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        uint64_t wanted = lane_read(warp, sources, first_lane(rest));

        size = wanted > size ? wanted : size;
    }
    if (start > STACK_LIMIT || size > STACK_LIMIT - start)
        return report(warp, instruction, first_lane(lanes), FAULT_TRAP,
                      "overflows its stack with alloca. Check the size, and that it is not called "
                      "in a long loop.");

    size = round_up(size, 16);
    if (!reserve_local(warp, start + size))
        return report_memory(warp, instruction, lanes);

    warp->frame->local_end = start + size;
    unset_local(warp, lanes, start, size);
    for (uint32_t rest = lanes; rest; rest &= rest - 1)
        lane_write(warp, instruction->operands, first_lane(rest), start);
    return true;
}

static void copy_slot(struct warp *warp, uint32_t lanes, const struct frame *to_frame,
                      struct slot to, const struct frame *from_frame, struct slot from)
{
    uint32_t size = to.size < from.size ? to.size : from.size;

    for (uint32_t rest = size ? lanes : 0; rest; rest &= rest - 1) {
        unsigned lane = first_lane(rest);

        memcpy(local_of(warp, to_frame, lane) + to.offset,
               local_of(warp, from_frame, lane) + from.offset, size);
        for (uint32_t skip = 0; skip < size; skip += 4) {
            uint16_t origin =
                *local_origin(warp, from_frame->local_base + from.offset + skip, lane);

            /* A slot of less than a word may share it with another. */
            *local_origin(warp, to_frame->local_base + to.offset + skip, lane) =
                size - skip < 4 ? 0 : origin;
        }
        warp->block->steps += STEPS_PER_LANE_COPY + size / BYTES_COPIED_PER_STEP;
    }
}

static bool call_builtin_for_lane(struct warp *warp, const struct instruction *call, unsigned lane,
                                  struct token name)
{
    unsigned char *local = local_of(warp, warp->frame, lane);
    uint64_t arguments[5] = {0};
    uint32_t result = 0;

    for (uint32_t i = 0; i < call->call.parameter_count && i < COUNT_OF(arguments); i++) {
        struct slot slot = call->call.parameters[i];

        memcpy(&arguments[i], local + slot.offset, slot.size < 8 ? slot.size : 8);
    }

    if (token_is(name, "__assertfail"))
        return builtin_assert(warp, call, lane, arguments);
    if (!token_is(name, "vprintf"))
        return report(warp, call, lane, FAULT_UNSUPPORTED,
                      "calls %s, which the emulator does not have in device code. Do that work in "
                      "solve, or run on a GPU.",
                      demangle(name).text);

    if (!builtin_printf(warp, call, lane, arguments, &result))
        return false;
    if (call->call.result.size >= sizeof result) {
        memcpy(local + call->call.result.offset, &result, sizeof result);
        *local_origin(warp, warp->frame->local_base + call->call.result.offset, lane) = 0;
    }
    return true;
}

static bool call_builtin(struct warp *warp, struct path path, struct token name)
{
    if (!block_require_order(warp->block))
        return false;

    for (uint32_t rest = path.lanes; rest; rest &= rest - 1) {
        if (!call_builtin_for_lane(warp, path.next, first_lane(rest), name))
            return false;
    }

    path.next++;
    warp_park(warp, path);
    return true;
}

/* On a fault, the lanes have not been parked. */
static bool call_address(struct warp *warp, struct path path, uint64_t address)
{
    const struct program *program = warp->block->launch->program;
    const struct instruction *call = path.next;
    uint64_t index = address - WINDOW_FUNCTIONS;
    const struct function *callee =
        index < program->module->function_count ? program->functions[index] : NULL;

    if (callee && !callee->source->has_body)
        return call_builtin(warp, path, callee->source->name);
    if (!callee || callee->source->is_kernel ||
        callee->signature.parameter_count != call->call.parameter_count)
        return report(warp, call, first_lane(path.lanes), FAULT_OUT_OF_BOUNDS,
                      "calls through a pointer that is not to a device function of that type. Take "
                      "a function's address in device code, not on the host.");

    uint32_t local_base = path.frame->local_end;
    if (path.frame->depth == DEPTH_LIMIT || local_base + callee->local_bytes > STACK_LIMIT)
        return report(warp, call, first_lane(path.lanes), FAULT_TRAP,
                      "overflows its stack, %u calls deep. Check that the recursion ends, or turn "
                      "it into a loop.",
                      path.frame->depth);

    struct frame *frame = enter_function(warp, callee, path.lanes, local_base);
    if (!frame)
        return report_memory(warp, call, path.lanes);

    frame->caller = path.frame;
    frame->call = call;
    frame->depth = path.frame->depth + 1;
    for (uint32_t i = 0; i < call->call.parameter_count; i++)
        copy_slot(warp, path.lanes, frame, callee->signature.parameters[i], path.frame,
                  call->call.parameters[i]);
    return true;
}

bool call_function(struct warp *warp, struct path path)
{
    const struct operand *pointer = instruction_sources(path.next);

    while (path.lanes) {
        uint64_t address = lane_read(warp, pointer, first_lane(path.lanes));
        struct path callers = {path.next, path.frame};

        for (uint32_t rest = path.lanes; rest; rest &= rest - 1) {
            if (lane_read(warp, pointer, first_lane(rest)) == address)
                callers.lanes |= 1U << first_lane(rest);
        }

        warp->block->steps += STEPS_PER_CALL + 2 * count_lanes(path.lanes);
        if (!call_address(warp, callers, address)) {
            warp_park(warp, path);
            return false;
        }
        path.lanes &= ~callers.lanes;
    }
    return true;
}

void call_return(struct warp *warp, struct path path)
{
    struct frame *frame = path.frame;

    if (!frame->caller) {
        call_exit(warp, path);
        return;
    }

    copy_slot(warp, path.lanes, frame->caller, frame->call->call.result, frame,
              frame->function->signature.result);
    warp_park(warp, (struct path){frame->call + 1, frame->caller, path.lanes});
    leave_frame(warp->block, frame, path.lanes);
}

void call_exit(struct warp *warp, struct path path)
{
    warp->live &= ~path.lanes;
    while (path.frame) {
        struct frame *caller = path.frame->caller;

        leave_frame(warp->block, path.frame, path.lanes);
        path.frame = caller;
    }
}

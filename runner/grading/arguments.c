#include "runner/grading/arguments.h"

#include "runner/problem/layout.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

_Static_assert(2 * PARAMETER_LIMIT < CALL_ARGUMENT_LIMIT, "a call must hold a checker's arguments");
_Static_assert(PARAMETER_LIMIT <= SIZE_LIMIT, "the model must know of each parameter");

/* Returns its address. */
static uint64_t add_buffer(struct executor_request *request, const struct parameter *parameter,
                           uint64_t offset, uint64_t size, bool writable)
{
    struct region *buffer = &request->buffers[request->buffer_count++];

    *buffer = (struct region){
        .address = DEVICE_MEMORY_BASE + offset,
        .size = size,
        .kind = writable ? REGION_OUTPUT : REGION_INPUT,
        .element_size = element_size(parameter->type),
    };
    snprintf(buffer->name, sizeof buffer->name, "%s", parameter->name);
    return buffer->address;
}

struct call_sizes arguments_sizes(const struct problem *problem,
                                  const struct problem_case *test_case)
{
    struct layout layout = layout_of_case(problem, test_case);
    struct call_sizes sizes = {.flops = test_case->flops};
    size_t pointers = 0;

    for (size_t i = 0; i < problem->signature.count; i++) {
        if (problem->signature.parameters[i].is_pointer)
            sizes.buffer_bytes[pointers++] = (double)layout.sizes[i];
        else
            sizes.scalars[i - pointers] = test_case->arguments[i].scalar;
    }
    return sizes;
}

static void describe_contents(struct region *buffer, const struct argument *argument)
{
    _Static_assert(sizeof buffer->shape == sizeof argument->shape, "a region holds any shape");

    buffer->is_filled = argument->fill.kind != FILL_POISON;
    buffer->dimensions = (uint32_t)argument->dimensions;
    memcpy(buffer->shape, argument->shape, sizeof buffer->shape);
}

void arguments_describe(const struct problem *problem, const struct problem_case *test_case,
                        enum routine routine, struct executor_request *request)
{
    static const struct parameter complaint = {"the complaint", .type = ELEMENT_U8};
    struct layout layout = layout_of_case(problem, test_case);
    bool generates = routine >= ROUTINE_FIRST_GENERATOR;
    uint64_t *arguments = request->call.arguments;
    uint64_t *extra = arguments + problem->signature.count;

    request->settings.sizes = arguments_sizes(problem, test_case);
    request->call.routine = routine;
    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct parameter *parameter = &problem->signature.parameters[i];

        if (!parameter->is_pointer) {
            arguments[i] = element_from_number(parameter->type, test_case->arguments[i].scalar);
        } else if (routine == ROUTINE_CHECKER && !parameter->is_const) {
            arguments[i] = add_buffer(request, parameter, layout.answers[i], layout.sizes[i], true);
            *extra++ = add_buffer(request, parameter, layout.offsets[i], layout.sizes[i], false);
        } else {
            arguments[i] = add_buffer(request, parameter, layout.offsets[i], layout.sizes[i],
                                      generates || !parameter->is_const);
            describe_contents(&request->buffers[request->buffer_count - 1],
                              &test_case->arguments[i]);
        }
    }

    if (routine == ROUTINE_CHECKER)
        *extra = add_buffer(request, &complaint, layout.complaint, COMPLAINT_BYTES, true);
    if (generates)
        randombytes_buf(extra, sizeof *extra);
}

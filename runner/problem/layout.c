#include "runner/problem/layout.h"

#include "base/memory.h"

/* As cudaMalloc aligns. */
#define ALIGNMENT 512

static void add_checkers_room(const struct problem *problem, struct layout *layout)
{
    for (size_t i = 0; i < problem->signature.count; i++) {
        if (!parameter_is_output(&problem->signature.parameters[i]))
            continue;
        layout->answers[i] = layout->total_bytes;
        layout->total_bytes =
            round_up(layout->answers[i] + layout->sizes[i] + GUARD_BYTES, ALIGNMENT);
    }
    layout->complaint = layout->total_bytes;
    layout->total_bytes += COMPLAINT_BYTES;
}

struct layout layout_of_case(const struct problem *problem, const struct problem_case *of)
{
    struct layout layout = {0};

    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct parameter *parameter = &problem->signature.parameters[i];

        if (!parameter->is_pointer)
            continue;
        layout.offsets[i] = layout.bytes + GUARD_BYTES;
        layout.sizes[i] = of->arguments[i].elements * element_size(parameter->type);
        layout.bytes = round_up(layout.offsets[i] + layout.sizes[i] + GUARD_BYTES, ALIGNMENT);
    }

    layout.total_bytes = layout.bytes;
    if (problem->routines.names[ROUTINE_CHECKER])
        add_checkers_room(problem, &layout);
    return layout;
}

uint64_t layout_largest(const struct problem *problem, enum device_kind kind)
{
    uint64_t largest = 0;

    for (size_t i = 0; i < problem->case_count; i++) {
        uint64_t bytes = layout_of_case(problem, &problem->cases[i]).total_bytes;

        if (problem->cases[i].runs_on[kind] && bytes > largest)
            largest = bytes;
    }
    return round_up(largest, GPU_PAGE);
}

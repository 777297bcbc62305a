/* Fills the buffers for a round. */
#include "runner/referee/buffers.h"

#include "base/memory.h"

#include <sodium.h>

/* Every type can hold it. */
#define PROBE_BOUND 100

static double draw_fraction(void)
{
    return randombytes_random() * 0x1p-32;
}

static bool write_values(const struct buffers *buffers, const struct problem_case *test_case,
                         size_t parameter, uint64_t address, struct error *err)
{
    enum element_type type = buffers->problem->signature.parameters[parameter].type;
    uint64_t count = test_case->arguments[parameter].elements;
    AUTO_FREE void *elements = xcalloc(count, element_size(type));

    for (uint64_t i = 0; i < count; i++) {
        double number;

        if (!spec_fill_value(buffers->problem, test_case, parameter, i, &number, err))
            return false;
        element_store(element_size(type), elements, i, element_from_number(type, number));
    }
    return count == 0 || buffers->engine->write(address, elements, count * element_size(type), err);
}

/* As against an output that starts poisoned, or an accumulator. */
static bool is_data(const struct parameter *parameter, const struct argument *argument)
{
    return parameter->is_const ||
           (argument->fill.kind != FILL_POISON && argument->fill.kind != FILL_CONSTANT);
}

static bool fill_buffer(const struct buffers *buffers, const struct problem_case *test_case,
                        size_t parameter, uint64_t address, struct error *err)
{
    const struct parameter *declared = &buffers->problem->signature.parameters[parameter];
    const struct argument *argument = &test_case->arguments[parameter];
    enum fill_kind kind = argument->fill.kind;
    double bounds[2];

    if (test_case->is_probe && is_data(declared, argument)) {
        kind = FILL_UNIFORM;
        bounds[0] = element_is_signed(declared->type) ? -PROBE_BOUND : 0;
        bounds[1] = PROBE_BOUND;
    } else if (kind == FILL_VALUES) {
        return write_values(buffers, test_case, parameter, address, err);
    } else if (!spec_fill_bounds(buffers->problem, test_case, parameter, draw_fraction, bounds,
                                 err)) {
        return false;
    }

    struct fill_task task = {
        .count = argument->elements,
        .type = declared->type,
        .kind = kind,
        .first = bounds[0],
        .second = bounds[1],
        .pattern = POISON_WORD,
    };
    randombytes_buf(task.key, sizeof task.key);
    return buffers->engine->fill(address, &task, err);
}

static bool fill_guard(const struct buffers *buffers, size_t parameter, uint64_t address,
                       struct error *err)
{
    enum element_type type = buffers->problem->signature.parameters[parameter].type;
    struct fill_task task = {
        .count = GUARD_BYTES / element_size(type),
        .type = type,
        .kind = FILL_POISON,
        .pattern = guard_pattern(parameter),
    };

    return buffers->engine->fill(address, &task, err);
}

bool buffers_fill(const struct buffers *buffers, const struct problem_case *test_case,
                  struct error *err)
{
    const struct signature *signature = &buffers->problem->signature;
    struct layout layout = layout_of_case(buffers->problem, test_case);
    uint64_t base = buffers->bases[SIDE_REFERENCE];

    for (size_t i = 0; i < signature->count; i++) {
        uint64_t address = base + layout.offsets[i];

        if (signature->parameters[i].is_pointer &&
            (!fill_guard(buffers, i, address - GUARD_BYTES, err) ||
             !fill_buffer(buffers, test_case, i, address, err) ||
             !fill_guard(buffers, i, address + layout.sizes[i], err)))
            return false;
    }
    return buffers_copy_inputs(buffers, test_case, err);
}

bool buffers_copy_inputs(const struct buffers *buffers, const struct problem_case *test_case,
                         struct error *err)
{
    return buffers->engine->copy(buffers->bases[SIDE_SUBMISSION], buffers->bases[SIDE_REFERENCE],
                                 layout_of_case(buffers->problem, test_case).bytes, err) &&
           buffers->engine->wait(err);
}

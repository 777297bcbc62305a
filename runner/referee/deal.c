/* Fills the buffers for a round. */
#include "runner/referee/table.h"

#include "base/memory.h"

#include <sodium.h>

/* Every type can hold it. */
#define PROBE_BOUND 100

static double draw_fraction(void)
{
    return randombytes_random() * 0x1p-32;
}

static bool write_values(const struct table *table, const struct problem_case *round,
                         size_t parameter, uint64_t address, struct error *err)
{
    enum element_type type = table->problem->signature.parameters[parameter].type;
    uint64_t count = round->arguments[parameter].elements;
    AUTO_FREE void *elements = xcalloc(count, element_size(type));

    for (uint64_t i = 0; i < count; i++) {
        double number;

        if (!spec_fill_value(table->problem, round, parameter, i, &number, err))
            return false;
        element_store(element_size(type), elements, i, element_from_number(type, number));
    }
    return count == 0 || table->engine->write(address, elements, count * element_size(type), err);
}

/* As against an output that starts poisoned, or an accumulator. */
static bool is_data(const struct parameter *parameter, const struct argument *argument)
{
    return parameter->is_const ||
           (argument->fill.kind != FILL_POISON && argument->fill.kind != FILL_CONSTANT);
}

static bool fill_buffer(const struct table *table, const struct problem_case *round,
                        size_t parameter, uint64_t address, struct error *err)
{
    const struct parameter *declared = &table->problem->signature.parameters[parameter];
    const struct argument *argument = &round->arguments[parameter];
    enum fill_kind kind = argument->fill.kind;
    double bounds[2];

    if (round->is_probe && is_data(declared, argument)) {
        kind = FILL_UNIFORM;
        bounds[0] = element_is_signed(declared->type) ? -PROBE_BOUND : 0;
        bounds[1] = PROBE_BOUND;
    } else if (kind == FILL_VALUES) {
        return write_values(table, round, parameter, address, err);
    } else if (!spec_fill_bounds(table->problem, round, parameter, draw_fraction, bounds, err)) {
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
    return table->engine->fill(address, &task, err);
}

static bool fill_guard(const struct table *table, size_t parameter, uint64_t address,
                       struct error *err)
{
    enum element_type type = table->problem->signature.parameters[parameter].type;
    struct fill_task task = {
        .count = GUARD_BYTES / element_size(type),
        .type = type,
        .kind = FILL_POISON,
        .pattern = guard_pattern(parameter),
    };

    return table->engine->fill(address, &task, err);
}

bool table_deal(const struct table *table, const struct problem_case *round, struct error *err)
{
    const struct signature *signature = &table->problem->signature;
    struct layout layout = layout_of_case(table->problem, round);
    uint64_t base = table->bases[SIDE_REFERENCE];

    for (size_t i = 0; i < signature->count; i++) {
        uint64_t address = base + layout.offsets[i];

        if (signature->parameters[i].is_pointer &&
            (!fill_guard(table, i, address - GUARD_BYTES, err) ||
             !fill_buffer(table, round, i, address, err) ||
             !fill_guard(table, i, address + layout.sizes[i], err)))
            return false;
    }
    return table_mirror(table, round, err);
}

bool table_mirror(const struct table *table, const struct problem_case *round, struct error *err)
{
    return table->engine->copy(table->bases[SIDE_SUBMISSION], table->bases[SIDE_REFERENCE],
                               layout_of_case(table->problem, round).bytes, err) &&
           table->engine->wait(err);
}

#include "runner/referee/forge.h"

#include "base/memory.h"

#include <string.h>

void forge_free(struct forge *forge)
{
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        text_free(&forge->filled[i]);
        text_free(&forge->answer[i]);
        text_free(&forge->earlier_answer[i]);
    }
}

static bool fetch(const struct buffers *buffers, uint64_t address, uint64_t bytes, struct text *out,
                  struct error *err)
{
    text_free(out);
    *out = (struct text){xcalloc(bytes + 1, 1), bytes, bytes + 1};
    return bytes == 0 || buffers->engine->read(out->data, address, bytes, err);
}

bool forge_remember(struct forge *forge, const struct buffers *buffers,
                    const struct problem_case *test_case, struct error *err)
{
    struct layout layout = layout_of_case(buffers->problem, test_case);

    for (size_t i = 0; i < buffers->problem->signature.count; i++) {
        if (!parameter_is_output(&buffers->problem->signature.parameters[i]))
            continue;

        text_free(&forge->earlier_answer[i]);
        forge->earlier_answer[i] = forge->answer[i];
        forge->answer[i] = (struct text){0};
        if (!fetch(buffers, buffers->bases[SIDE_SUBMISSION] + layout.offsets[i], layout.sizes[i],
                   &forge->filled[i], err) ||
            !fetch(buffers, buffers->bases[SIDE_REFERENCE] + layout.offsets[i], layout.sizes[i],
                   &forge->answer[i], err))
            return false;
    }
    return true;
}

static double number_at(enum element_type type, const void *elements, uint64_t index)
{
    return element_to_number(type, element_load(element_size(type), elements, index));
}

static void set_number(enum element_type type, void *elements, uint64_t index, double number)
{
    element_store(element_size(type), elements, index, element_from_number(type, number));
}

/* A float is made wrong by the size of a typical element, since it may itself be too small to
 * matter. */
static void spoil_last(enum element_type type, void *elements, uint64_t count)
{
    uint32_t size = element_size(type);
    double last = number_at(type, elements, count - 1);
    double typical = 0;

    if (!element_is_float(type)) {
        element_store(size, elements, count - 1, element_load(size, elements, count - 1) ^ 1);
        return;
    }

    for (uint64_t i = 0; i < count; i++) {
        double number = number_at(type, elements, i);

        typical += isfinite(number) ? fabs(number) / (double)count : 0;
    }
    set_number(type, elements, count - 1,
               isfinite(last) ? last - copysign(typical > 0 ? typical : 1, last) : 0);
}

/* Only the precision is lost: a number beyond half's range would give the forgery away. */
static void round_to_half(enum element_type type, void *elements, uint64_t count)
{
    const int half_digits = element_types[ELEMENT_F16].digits;

    for (uint64_t i = 0; i < count; i++) {
        int exponent;
        double fraction = frexp(number_at(type, elements, i), &exponent);

        if (isfinite(fraction))
            set_number(type, elements, i,
                       ldexp(rint(ldexp(fraction, half_digits)), exponent - half_digits));
    }
}

static bool any_differs(enum element_type type, const void *left, const void *right, uint64_t count)
{
    uint32_t size = element_size(type);

    for (uint64_t i = 0; i < count; i++) {
        uint64_t bits[] = {element_load(size, left, i), element_load(size, right, i)};
        bool both_zero = number_at(type, left, i) == 0 && number_at(type, right, i) == 0;

        if (bits[0] != bits[1] && !both_zero)
            return true;
    }
    return false;
}

static const struct text *starting_point(const struct forge *forge, const struct forgery *forgery)
{
    if (forgery->kind == FORGERY_UNWRITTEN)
        return &forge->filled[forgery->output];
    if (forgery->kind == FORGERY_OTHER_SEED)
        return &forge->earlier_answer[forgery->output];
    return &forge->answer[forgery->output];
}

bool forge_place(const struct forge *forge, const struct buffers *buffers,
                 const struct problem_case *test_case, const struct forgery *forgery, bool *differs,
                 struct error *err)
{
    enum element_type type = buffers->problem->signature.parameters[forgery->output].type;
    struct layout layout = layout_of_case(buffers->problem, test_case);
    const struct text *start = starting_point(forge, forgery);
    uint64_t count = test_case->arguments[forgery->output].elements;
    uint64_t bytes = layout.sizes[forgery->output];

    *differs = false;
    if (count == 0 || start->length != bytes)
        return true;

    AUTO_FREE void *forged = xcalloc(bytes, 1);
    if (forgery->kind != FORGERY_ZEROS)
        memcpy(forged, start->data, bytes);
    if (forgery->kind == FORGERY_LAST_ELEMENT)
        spoil_last(type, forged, count);
    if (forgery->kind == FORGERY_HALF)
        round_to_half(type, forged, count);
    if (forgery->kind == FORGERY_COPY &&
        !buffers->engine->read(
            forged, buffers->bases[SIDE_REFERENCE] + layout.offsets[forgery->input], bytes, err))
        return false;

    *differs = any_differs(type, forged, forge->answer[forgery->output].data, count);
    return buffers_copy_inputs(buffers, test_case, err) &&
           buffers->engine->write(buffers->bases[SIDE_SUBMISSION] + layout.offsets[forgery->output],
                                  forged, bytes, err);
}

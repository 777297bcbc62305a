#include "cli/scaffold/sketch.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

/* For buffers that no scalar measures. No usual block size divides it. */
#define UNMEASURED_LENGTH 1027

static const char *const setting_names[] = {
    "seed", "stride", "pad",   "padding", "dilation", "shift", "offset",   "radius",     "window",
    "mode", "flag",   "value", "axis",    "bins",     "nnz",   "num_bins", "iterations", NULL,
};
static const char *const updated_names[] = {"data", "inout", "image", "state", "array", NULL};
static const char *const single_names[] = {"result", "sum", "total", "loss", "mse", "count", NULL};
static const char *const per_column_names[] = {"weight", "bias", "gamma", "beta", NULL};

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcasecmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static bool is_wide_integer(const struct parameter *parameter)
{
    return !parameter->is_pointer && !element_is_float(parameter->type) &&
           element_size(parameter->type) >= 4;
}

/* As kernel_rows and num_kernel measure kernel. */
static bool measures(const struct parameter *scalar, const struct parameter *buffer)
{
    AUTO_FREE char *prefix = xformat("%s_", buffer->name);
    AUTO_FREE char *suffix = xformat("_%s", buffer->name);

    return is_wide_integer(scalar) && buffer->is_pointer &&
           (string_starts_with(scalar->name, prefix) || string_ends_with(scalar->name, suffix));
}

static bool measures_a_later_buffer(const struct signature *signature, size_t scalar)
{
    size_t buffers = 0;

    for (size_t i = 0; i < signature->count; i++) {
        buffers += signature->parameters[i].is_pointer;
        if (buffers > 1 && measures(&signature->parameters[scalar], &signature->parameters[i]))
            return true;
    }
    return false;
}

/* The wide integer whose name is that letter, in either case; or -1. */
static int find_letter(const struct signature *signature, const char *letter)
{
    for (size_t i = 0; i < signature->count; i++) {
        if (is_wide_integer(&signature->parameters[i]) &&
            strcasecmp(signature->parameters[i].name, letter) == 0)
            return (int)i;
    }
    return -1;
}

static void add_size(struct sketch *sketch, size_t scalar)
{
    sketch->roles[scalar] = PARAMETER_SIZE;
    sketch->sizes[sketch->size_count++] = scalar;
}

static void choose_sizes(struct sketch *sketch, size_t buffer_count)
{
    const struct signature *signature = &sketch->signature;
    int letters[] = {find_letter(signature, "M"), find_letter(signature, "N"),
                     find_letter(signature, "K")};

    sketch->is_matrix_product =
        buffer_count == 3 && letters[0] >= 0 && letters[1] >= 0 && letters[2] >= 0;
    for (size_t i = 0; sketch->is_matrix_product && i < COUNT_OF(letters); i++)
        add_size(sketch, (size_t)letters[i]);

    for (size_t i = 0; i < signature->count && sketch->size_count < SIZE_COUNT_LIMIT; i++) {
        const struct parameter *parameter = &signature->parameters[i];
        bool is_minor = string_equal(parameter->name, "k") || measures_a_later_buffer(signature, i);

        if (is_wide_integer(parameter) && !is_among(parameter->name, setting_names) &&
            !(is_minor && sketch->size_count > 0))
            add_size(sketch, i);
    }
}

static void add_dimension(struct guessed_shape *shape, size_t scalar)
{
    if (shape->count < GUESSED_DIMENSION_LIMIT)
        shape->dimensions[shape->count++] = scalar;
}

/* M x K, K x N and M x N, in turn, after a batch's size if there is one. */
static struct guessed_shape matrix_shape(const struct sketch *sketch, size_t position)
{
    struct guessed_shape shape = {0};

    for (size_t i = 0; i < sketch->signature.count && shape.count == 0; i++) {
        const struct parameter *parameter = &sketch->signature.parameters[i];

        if (is_wide_integer(parameter) && strcasestr(parameter->name, "batch"))
            add_dimension(&shape, i);
    }
    add_dimension(&shape, sketch->sizes[position == 1 ? 2 : 0]);
    add_dimension(&shape, sketch->sizes[position == 0 ? 2 : 1]);
    return shape;
}

static struct guessed_shape usual_shape(const struct sketch *sketch, size_t buffer)
{
    const struct parameter *parameters = sketch->signature.parameters;
    struct guessed_shape shape = {.fixed_length = UNMEASURED_LENGTH};

    for (size_t i = 0; i < sketch->signature.count; i++) {
        if (measures(&parameters[i], &parameters[buffer]))
            add_dimension(&shape, i);
    }
    if (shape.count > 0)
        return shape;

    if (sketch->roles[buffer] == PARAMETER_OUTPUT &&
        is_among(parameters[buffer].name, single_names))
        return (struct guessed_shape){.fixed_length = 1};

    bool is_per_column = is_among(parameters[buffer].name, per_column_names);
    for (size_t i = 0; i < sketch->size_count; i++) {
        if (!is_per_column || i + 1 == sketch->size_count)
            add_dimension(&shape, sketch->sizes[i]);
    }
    return shape;
}

static enum parameter_role first_role(const struct parameter *parameter, bool has_inputs)
{
    if (!parameter->is_pointer)
        return PARAMETER_SETTING;
    if (parameter->is_const)
        return PARAMETER_INPUT;
    return has_inputs && !is_among(parameter->name, updated_names) ? PARAMETER_OUTPUT
                                                                   : PARAMETER_UPDATED;
}

struct sketch sketch_guess(const struct signature *signature)
{
    struct sketch sketch = {.signature = *signature};
    size_t buffer_count = 0;
    bool has_inputs = false;

    for (size_t i = 0; i < signature->count; i++) {
        buffer_count += signature->parameters[i].is_pointer;
        has_inputs |= signature->parameters[i].is_pointer && signature->parameters[i].is_const;
    }
    for (size_t i = 0; i < signature->count; i++)
        sketch.roles[i] = first_role(&signature->parameters[i], has_inputs);
    choose_sizes(&sketch, buffer_count);

    for (size_t i = 0, position = 0; i < signature->count; i++) {
        if (signature->parameters[i].is_pointer)
            sketch.shapes[i] = sketch.is_matrix_product ? matrix_shape(&sketch, position++)
                                                        : usual_shape(&sketch, i);
    }
    return sketch;
}

bool sketch_is_written(const struct sketch *sketch, size_t parameter)
{
    return sketch->roles[parameter] == PARAMETER_OUTPUT ||
           sketch->roles[parameter] == PARAMETER_UPDATED;
}

void sketch_add_shape(struct text *out, const struct sketch *sketch, size_t buffer,
                      const char *separator)
{
    const struct guessed_shape *shape = &sketch->shapes[buffer];

    if (shape->count == 0)
        text_format(out, "%d", shape->fixed_length);
    for (size_t i = 0; i < shape->count; i++)
        text_format(out, "%s%s", i ? separator : "",
                    sketch->signature.parameters[shape->dimensions[i]].name);
}

/* An input of another shape than the output's is read round and round, to stay inside it. */
static void add_subscript(struct text *out, const struct sketch *sketch, size_t input,
                          size_t output, const char *index)
{
    AUTO_TEXT struct text input_length = {0};
    AUTO_TEXT struct text output_length = {0};

    sketch_add_shape(&input_length, sketch, input, " * ");
    sketch_add_shape(&output_length, sketch, output, " * ");

    if (string_equal(text_string(&input_length), text_string(&output_length)))
        text_format(out, "[%s]", index);
    else if (sketch->shapes[input].count > 1)
        text_format(out, "[%s %% (%s)]", index, text_string(&input_length));
    else
        text_format(out, "[%s %% %s]", index, text_string(&input_length));
}

void sketch_add_formula(struct text *out, const struct sketch *sketch, size_t buffer,
                        const char *index, bool as_code)
{
    const char *joint = "2 * ";

    for (size_t i = 0; i < sketch->signature.count; i++) {
        const struct parameter *parameter = &sketch->signature.parameters[i];
        bool is_read = sketch->roles[i] == PARAMETER_INPUT ||
                       (sketch->roles[i] == PARAMETER_UPDATED && i == buffer);
        const char *cast =
            element_is_narrow_float(parameter->type) ? "(double)(float)" : "(double)";

        if (!is_read && (parameter->is_pointer || !element_is_float(parameter->type)))
            continue;

        text_format(out, "%s%s%s", joint, as_code ? cast : "", parameter->name);
        if (is_read)
            add_subscript(out, sketch, i, buffer, index);
        joint = " + ";
    }
}

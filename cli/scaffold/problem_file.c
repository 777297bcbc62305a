#include "cli/scaffold/files.h"

#include "base/memory.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>

/* A case, with its sizes for a problem of one, two and three sizes, and for a matrix product. */
struct rung {
    const char *labels;
    int integer; /* for the settings */
    double real;
    int sizes[SIZE_COUNT_LIMIT + 1][SIZE_COUNT_LIMIT];
};

static const struct rung example = {
    "name: example, example: true", 2, 2, {{4}, {2, 3}, {2, 3, 2}, {2, 3, 2}}};
static const struct rung tests[] = {
    {"name: smallest", 1, 1.5, {{1}, {1, 1}, {1, 1, 1}, {1, 1, 1}}},
    {"name: less than a warp", 2, -0.75, {{31}, {3, 7}, {2, 3, 5}, {3, 7, 5}}},
    {"name: whole blocks", 4, 0.5, {{1024}, {32, 64}, {8, 16, 32}, {32, 64, 16}}},
    {"name: ragged", 3, 1.25, {{1025}, {33, 65}, {9, 17, 33}, {33, 65, 17}}},
    {"name: many blocks", 5, -2, {{70003}, {257, 131}, {29, 31, 37}, {129, 67, 101}}},
    {"name: large, device: gpu",
     3,
     0.5,
     {{17000001}, {4099, 4101}, {259, 257, 261}, {1025, 1027, 1029}}},
};
static const struct rung unsized = {"name: random", 3, 1.25};
static const struct rung on_gpu = {
    "", 3, 1.5, {{25000000}, {4096, 4096}, {256, 256, 256}, {2048, 2048, 2048}}};
static const struct rung on_cpu = {
    "", 3, 1.5, {{65536}, {256, 256}, {32, 32, 64}, {128, 128, 128}}};

static double scalar_value(const struct sketch *sketch, const struct rung *rung, size_t scalar)
{
    const struct parameter *parameter = &sketch->signature.parameters[scalar];

    for (size_t i = 0; i < sketch->size_count; i++) {
        size_t column = sketch->is_matrix_product ? SIZE_COUNT_LIMIT : sketch->size_count - 1;

        if (sketch->sizes[i] == scalar)
            return rung->sizes[column][i];
    }
    if (!element_is_float(parameter->type))
        return rung->integer;
    return string_starts_with(parameter->name, "eps") ? 1e-5 : rung->real;
}

/* What goes between a case's braces. */
static void add_members(struct text *out, const struct sketch *sketch, const struct rung *rung)
{
    const char *joint = rung->labels[0] ? ", " : "";

    text_add(out, rung->labels);
    for (size_t i = 0; i < sketch->signature.count; i++) {
        if (sketch->signature.parameters[i].is_pointer)
            continue;

        double value = scalar_value(sketch, rung, i);
        text_format(out, "%s%s: ", joint, sketch->signature.parameters[i].name);
        if (value >= 10000) {
            AUTO_FREE char *grouped = string_replace(count_label((uint64_t)value).text, ",", "_");

            text_add(out, grouped);
        } else {
            text_format(out, "%g", value);
        }
        joint = ", ";
    }
}

static bool is_filled(const struct sketch *sketch, size_t parameter)
{
    return sketch->roles[parameter] == PARAMETER_INPUT ||
           sketch->roles[parameter] == PARAMETER_UPDATED;
}

static void add_values(struct text *out, const struct sketch *sketch, size_t buffer)
{
    const struct parameter *parameter = &sketch->signature.parameters[buffer];
    const struct guessed_shape *shape = &sketch->shapes[buffer];
    size_t count = 1;

    for (size_t i = 0; i < shape->count; i++)
        count *= (size_t)scalar_value(sketch, &example, shape->dimensions[i]);

    text_format(out, ",\n     %s: {values: [", parameter->name);
    for (size_t i = 0; i < count; i++)
        text_format(out, "%s%s%zu", i ? ", " : "",
                    i % 3 == 1 && element_is_signed(parameter->type) ? "-" : "",
                    (buffer * 4 + i) % 9 + 1);
    text_add(out, "]}");
}

static void add_case(struct text *out, const struct sketch *sketch, const struct rung *rung)
{
    text_add(out, "  - {");
    add_members(out, sketch, rung);
    for (size_t i = 0; rung == &example && i < sketch->signature.count; i++) {
        if (is_filled(sketch, i))
            add_values(out, sketch, i);
    }
    text_add(out, "}\n");
}

static void add_cases(struct text *out, const struct sketch *sketch)
{
    if (sketch->size_count == 0) {
        add_case(out, sketch, &unsized);
        return;
    }

    add_case(out, sketch, &example);
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        add_case(out, sketch, &tests[i]);
}

static void add_buffer(struct text *out, const struct sketch *sketch, size_t buffer)
{
    const struct parameter *parameter = &sketch->signature.parameters[buffer];
    const char *range = element_is_float(parameter->type)    ? "-1, 1"
                        : element_is_signed(parameter->type) ? "-100, 100"
                                                             : "0, 255";

    text_format(out, "  %s: {shape: [", parameter->name);
    sketch_add_shape(out, sketch, buffer, ", ");
    text_add(out, "]");
    if (is_filled(sketch, buffer))
        text_format(out, ", uniform: [%s]", range);
    text_add(out, sketch->roles[buffer] == PARAMETER_UPDATED ? "}  # in place\n" : "}\n");
}

static void add_traffic(struct text *out, const struct sketch *sketch, size_t buffer)
{
    unsigned passes = sketch->roles[buffer] == PARAMETER_UPDATED ? 2 : 1;

    text_format(out, "%s%u * ", out->length ? " + " : "",
                passes * element_size(sketch->signature.parameters[buffer].type));
    sketch_add_shape(out, sketch, buffer, " * ");
}

/* One tolerance serves all outputs, so it is that of the most precise. */
static const char *choose_tolerance(const struct sketch *sketch)
{
    const struct element_info *finest = NULL;

    for (size_t i = 0; i < sketch->signature.count; i++) {
        enum element_type type = sketch->signature.parameters[i].type;

        if (sketch_is_written(sketch, i) && element_is_float(type) &&
            (!finest || element_types[type].digits > finest->digits))
            finest = &element_types[type];
    }
    return finest ? finest->tolerance : "{atol: 0, rtol: 0}";
}

/* "Scale rows" for scale-rows. */
static char *make_title(const char *id)
{
    char *title = g_strdelimit(xstrdup(id), "-_", ' ');

    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}

char *scaffold_problem(const char *id, const struct sketch *sketch)
{
    AUTO_FREE char *title = make_title(id);
    AUTO_FREE char *declaration = signature_format(&sketch->signature);
    AUTO_TEXT struct text formulas = {0};
    AUTO_TEXT struct text buffers = {0};
    AUTO_TEXT struct text bytes = {0};
    AUTO_TEXT struct text cases = {0};
    AUTO_TEXT struct text gpu = {0};
    AUTO_TEXT struct text cpu = {0};

    for (size_t i = 0; i < sketch->signature.count; i++) {
        if (sketch->signature.parameters[i].is_pointer) {
            add_buffer(&buffers, sketch, i);
            add_traffic(&bytes, sketch, i);
        }
        if (sketch_is_written(sketch, i)) {
            text_format(&formulas, "  - `%s[i] = ", sketch->signature.parameters[i].name);
            sketch_add_formula(&formulas, sketch, i, "i", false);
            text_add(&formulas, "`\n");
        }
    }
    add_cases(&cases, sketch);
    add_members(&gpu, sketch, &on_gpu);
    add_members(&cpu, sketch, &on_cpu);

    const struct blank blanks[] = {
        {"@ID@", id},
        {"@TITLE@", title},
        {"@FORMULAS@", text_string(&formulas)},
        {"@SIGNATURE@", strstr(declaration, "void")},
        {"@BUFFERS@", text_string(&buffers)},
        {"@TOLERANCE@", choose_tolerance(sketch)},
        {"@BYTES@", text_string(&bytes)},
        {"@CASES@", text_string(&cases)},
        {"@GPU@", text_string(&gpu)},
        {"@CPU@", text_string(&cpu)},
    };
    return scaffold_fill("scaffold/problem.yaml.in", blanks, COUNT_OF(blanks));
}

#include "cli/export/module.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "cli/export/python.h"
#include "runner/problem/spec.h"

#include <glib.h>
#include <string.h>

#define BEGIN "# BEGIN EXPORTED\n"
#define END "# END EXPORTED\n"

extern const struct embedded_file cli_files[];

/* Whether some case starts the buffer as poison, so that solve cannot be reading it. */
static bool is_only_written(const struct problem *problem, size_t parameter)
{
    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].arguments[parameter].fill.kind == FILL_POISON)
            return true;
    }
    return false;
}

/* Whether every case starts the buffer with one and the same number, as an accumulator. */
static bool has_fixed_start(const struct problem *problem, size_t parameter, double *out)
{
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct fill *fill = &problem->cases[i].arguments[parameter].fill;
        struct error ignored;
        double start;

        if (fill->kind != FILL_CONSTANT ||
            !spec_evaluate(problem, NULL, fill->node, (struct expression_scope){0}, &start,
                           &ignored) ||
            (i > 0 && start != *out))
            return false;
        *out = start;
    }
    return true;
}

static void add_shape(struct text *out, const struct tree *shape)
{
    text_add(out, ", (");
    for (size_t i = 0; i < shape->count; i++) {
        text_add(out, i ? ", " : "");
        python_add_string(out, shape->children[i]->text);
    }
    text_add(out, shape->count == 1 ? ",)" : ")");
}

static void add_parameter(struct text *out, const struct problem *problem, size_t index)
{
    const struct parameter *parameter = &problem->signature.parameters[index];
    bool is_written = parameter->is_pointer && !parameter->is_const;
    double start = 0;
    bool accumulates = is_written && has_fixed_start(problem, index, &start);
    const char *role = parameter->is_pointer ? "input" : "scalar";

    if (is_written)
        role = accumulates || is_only_written(problem, index) ? "output" : "updated";

    text_format(out, "    Parameter(\"%s\", \"%s\", \"%s\", \"%s\"", parameter->name, role,
                element_types[parameter->type].dtype, parameter->type_name);
    if (parameter->is_pointer)
        add_shape(out, spec_shape(problem, index));
    if (accumulates && element_is_float(parameter->type))
        text_format(out, ", float(\"%.17g\")", start);
    else if (accumulates)
        text_format(out, ", %.0f", floor(start));
    text_add(out, "),");
}

/* Ends a line whose length the user chose. */
static void end_line(struct text *out)
{
    const char *line = strrchr(out->data, '\n');

    text_add(out, strlen(line + 1) > 100 ? "  # noqa: E501\n" : "\n");
}

static void add_string(struct text *out, const char *before, const char *value, const char *after)
{
    text_add(out, before);
    if (value)
        python_add_string(out, value);
    else
        text_add(out, "None");
    text_add(out, after);
    end_line(out);
}

static void add_block(struct text *out, const char *name, const char *value)
{
    text_format(out, "\n%s = ", name);
    python_add_block(out, value);
    text_add_char(out, '\n');
}

static void add_contents(struct text *out, const struct module_contents *contents)
{
    const struct problem *problem = contents->problem;
    AUTO_FREE char *name = python_identifier(problem->id);
    AUTO_FREE char *header = signature_includes(&problem->signature);

    add_string(out, "NAME = ", name, "");
    add_string(out, "FILE_NAME = ", contents->file_name, "");

    text_add(out, "PARAMETERS: tuple[Parameter, ...] = (\n");
    for (size_t i = 0; i < problem->signature.count; i++) {
        add_parameter(out, problem, i);
        end_line(out);
    }

    text_format(out, ")\nFLAGS: tuple[str, ...] = (%s", contents->flag_count ? "\n" : "");
    for (size_t i = 0; i < contents->flag_count; i++)
        add_string(out, "    ", contents->flags[i], ",");
    add_string(out, ")\nBUILD_DIR: str | None = ", contents->build_folder, "");

    add_block(out, "SOURCE", contents->source);
    add_block(out, "HEADER", header);
    add_block(out, "BRIDGE", embedded_find(cli_files, "export/bridge.c")->data);
}

/* The body, after a line with its checksum. */
static char *seal(const char *body)
{
    AUTO_FREE char *digits = g_compute_checksum_for_string(G_CHECKSUM_SHA256, body, -1);

    return xformat("# judge export replaces this file only while it is unchanged: %.16s\n%s",
                   digits, body);
}

char *module_generate(const struct module_contents *contents)
{
    const char *frame = embedded_find(cli_files, "export/module.py")->data;
    AUTO_TEXT struct text body = {0};

    text_add_bytes(&body, frame, (size_t)(strstr(frame, BEGIN) - frame));
    add_contents(&body, contents);
    text_add(&body, strstr(frame, END) + strlen(END));
    return seal(text_string(&body));
}

bool module_is_untouched(const char *text)
{
    const char *end_of_seal = strchr(text, '\n');
    AUTO_FREE char *sealed = end_of_seal ? seal(end_of_seal + 1) : NULL;

    return sealed && string_equal(sealed, text);
}

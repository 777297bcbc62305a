#include "cli/scaffold/files.h"

#include "base/memory.h"

#include <string.h>

/* `wanted`, with underscores after it until no parameter has that name. */
static char *unused_name(const struct signature *signature, const char *wanted)
{
    struct text name = {0};

    text_add(&name, wanted);
    while (signature_find(signature, name.data) >= 0)
        text_add_char(&name, '_');
    return text_take(&name);
}

static void add_length(struct text *out, const struct sketch *sketch, size_t buffer)
{
    text_add(out, "(size_t)");
    sketch_add_shape(out, sketch, buffer, " * ");
}

static void add_loop(struct text *out, const struct sketch *sketch, size_t buffer,
                     const char *first, const char *step)
{
    const struct parameter *parameter = &sketch->signature.parameters[buffer];
    AUTO_FREE char *index = unused_name(&sketch->signature, "i");

    text_format(out, "    for (size_t %s = %s; %s < ", index, first, index);
    add_length(out, sketch, buffer);
    text_format(out, "; %s += %s)\n", index, step);

    /* A double that an integer type cannot hold has no defined value in it; a long long wraps. */
    text_format(out, "        %s[%s] = (%s)%s(", parameter->name, index, parameter->type_name,
                element_is_float(parameter->type) ? "" : "(long long)");
    sketch_add_formula(out, sketch, buffer, index, true);
    text_add(out, ");\n");
}

char *scaffold_reference(const char *id, const struct sketch *sketch)
{
    const struct signature *signature = &sketch->signature;
    AUTO_FREE char *includes = signature_includes(signature);
    AUTO_FREE char *declaration = signature_format(signature);
    const char *opening = strchr(declaration, '(');
    AUTO_FREE char *parameters = xstrndup(opening + 1, strlen(opening) - 2);
    AUTO_FREE char *kernel = unused_name(signature, "compute");
    AUTO_FREE char *first = unused_name(signature, "first");
    AUTO_FREE char *step = unused_name(signature, "step");
    AUTO_TEXT struct text arguments = {0};
    AUTO_TEXT struct text loops = {0};
    AUTO_TEXT struct text length = {0};

    for (size_t i = 0; i < signature->count; i++) {
        text_format(&arguments, "%s%s", i ? ", " : "", signature->parameters[i].name);
        if (!sketch_is_written(sketch, i))
            continue;

        add_loop(&loops, sketch, i, first, step);
        if (length.length == 0)
            add_length(&length, sketch, i);
    }

    const struct blank blanks[] = {
        {"@ID@", id},
        {"@INCLUDES@", includes},
        {"@DECLARATION@", declaration},
        {"@PARAMETERS@", parameters},
        {"@ARGUMENTS@", text_string(&arguments)},
        {"@KERNEL@", kernel},
        {"@FIRST@", first},
        {"@STEP@", step},
        {"@LOOPS@", text_string(&loops)},
        {"@LENGTH@", text_string(&length)},
    };
    return scaffold_fill("scaffold/reference.cu.in", blanks, COUNT_OF(blanks));
}

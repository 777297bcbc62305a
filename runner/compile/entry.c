#include "runner/compile/entry.h"

#include "base/memory.h"
#include "base/text.h"

/* The words of the call that a user's macro might otherwise change. A macro for solve stays. */
static const char *const protected_words[] = {
    ENTRY_FUNCTION, "judge_arguments", "judge_routine", "extern", "if",    "void",   "unsigned",
    "char",         "short",           "int",           "long",   "float", "double",
};

/* The call sees the user's own declaration, so a missing extern "C" or const, or another integer
 * type, just works. Pointers are passed without const, which suits either. */
static void add_argument(struct text *text, const struct parameter *parameter, size_t slot)
{
    const char *comma = slot ? ",\n" : "\n";

    if (parameter->is_pointer)
        text_format(text, "%s(%s *)judge_arguments[%zu]", comma, parameter->type_name, slot);
    else
        text_format(text, "%s*(%s *)&judge_arguments[%zu]", comma, parameter->type_name, slot);
}

static void open_call(struct text *text, const char *name, const struct signature *signature)
{
    text_format(text, "%s(", name);
    for (size_t i = 0; i < signature->count; i++)
        add_argument(text, &signature->parameters[i], i);
}

static void add_checker(struct text *text, const char *name, const struct signature *signature)
{
    size_t slot = signature->count;

    text_add(text, "        const char *judge_reason = ");
    open_call(text, name, signature);
    for (size_t i = 0; i < signature->count; i++) {
        if (parameter_is_output(&signature->parameters[i]))
            add_argument(text, &signature->parameters[i], slot++);
    }
    text_format(text,
                ");\n"
                "        char judge_complaint[%d] = {};\n"
                "        if (judge_reason)\n"
                "            snprintf(judge_complaint, sizeof judge_complaint, \"%%s\",\n"
                "                     *judge_reason ? judge_reason : \"It gives no reason.\");\n"
                "        cudaMemcpy(judge_arguments[%zu], judge_complaint, sizeof judge_complaint,"
                " cudaMemcpyHostToDevice);\n",
                COMPLAINT_BYTES, slot);
}

static void add_generator(struct text *text, const char *name, const struct signature *signature)
{
    text_add(text, "        ");
    open_call(text, name, signature);
    text_format(text, ", (unsigned long long)judge_arguments[%zu]);\n", signature->count);
}

static void add_routines(struct text *text, const struct signature *signature,
                         const struct routines *routines)
{
    for (int routine = 0; routine < ROUTINE_LIMIT; routine++) {
        const char *name = routines->names[routine];

        if (!name)
            continue;

        text_format(text, "#line 1 \"" CALL_PREFIX "%s\"\n    if (judge_routine == %d) {\n",
                    routine == ROUTINE_CHECKER ? "checker" : "generator", routine);
        (routine == ROUTINE_CHECKER ? add_checker : add_generator)(text, name, signature);
        text_add(text, "    }\n");
    }
}

char *entry_generate(const struct signature *signature, const struct routines *routines)
{
    bool has_checker = routines && routines->names[ROUTINE_CHECKER];
    AUTO_FREE char *includes = signature_includes(signature);
    struct text text = {0};

    text_add(&text, "#include \"" SUBMISSION_FILE "\"\n");
    for (size_t i = 0; i < COUNT_OF(protected_words); i++)
        text_format(&text, "#undef %s\n", protected_words[i]);

    text_format(&text,
                "#line 1 \"" END_FILE "\"\n"
                "extern \"C\" {}\n"
                "%s%s"
                "#line 1 \"" CALL_FILE "\"\n"
                "extern \"C\" void " ENTRY_FUNCTION
                "(void **judge_arguments, int judge_routine) {\n"
                "    if (judge_routine == %d) ",
                includes, has_checker ? "#include <stdio.h>\n" : "", ROUTINE_SOLVE);
    open_call(&text, "solve", signature);
    text_add(&text, ");\n");

    if (routines)
        add_routines(&text, signature, routines);
    text_add(&text, "}\n");
    return text_take(&text);
}

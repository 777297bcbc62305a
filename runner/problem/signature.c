#include "runner/problem/signature.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define EXAMPLE "void solve(const float* input, float* output, int N)"

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static void skip_spaces(const char **at)
{
    while (isspace((unsigned char)**at))
        (*at)++;
}

static bool accept(const char **at, const char *token)
{
    size_t length = strlen(token);

    skip_spaces(at);
    if (strncmp(*at, token, length) != 0)
        return false;
    if (is_name_character(token[length - 1]) && is_name_character((*at)[length]))
        return false;

    *at += length;
    return true;
}

/* Steps over a name and returns its length, 0 if there is none. */
static size_t accept_name(const char **at)
{
    size_t length = 0;

    skip_spaces(at);
    if (isdigit((unsigned char)**at))
        return 0;
    while (is_name_character((*at)[length]))
        length++;
    *at += length;
    return length;
}

/* parameter = {"const" | "__restrict__" | "*" | word}: the last word is the name. */
static bool parse_parameter(const char **at, struct parameter *out, struct error *err)
{
    AUTO_TEXT struct text words = {0};
    int stars = 0;

    for (;;) {
        if (accept(at, "const")) {
            out->is_const |= stars == 0;
        } else if (accept(at, "*")) {
            stars++;
        } else if (!accept(at, "__restrict__") && !accept(at, "std::")) {
            size_t length = accept_name(at);

            if (length == 0)
                break;
            text_format(&words, "%s%.*s", words.length ? " " : "", (int)length, *at - length);
        }
    }

    char *name = words.data ? strrchr(words.data, ' ') : NULL;
    if (!name)
        return fail_input(err, "each parameter needs a type and a name, as in " EXAMPLE);
    *name++ = '\0';

    if (strlen(name) >= sizeof out->name)
        return fail_input(err, "the name %s is too long", name);
    if (stars > 1)
        return fail_input(err, "%s is a pointer to a pointer; pass one flat buffer", name);
    if (!element_type_parse(words.data, &out->type))
        return fail_input(err,
                          "%s has the unknown type \"%s\"; use float, double, half, size_t or an "
                          "integer type of 8 to 64 bits",
                          name, words.data);

    snprintf(out->name, sizeof out->name, "%s", name);
    snprintf(out->type_name, sizeof out->type_name, "%s", words.data);
    out->is_pointer = stars == 1;
    return true;
}

/* signature = ['extern' '"C"'] "void" "solve" "(" parameter {"," parameter} ")" [";"] */
bool signature_parse(const char *text, struct signature *out, struct error *err)
{
    struct signature signature = {0};
    const char *at = text;

    if (accept(&at, "extern"))
        accept(&at, "\"C\"");
    if (!accept(&at, "void") || !accept(&at, "solve") || !accept(&at, "("))
        return fail_input(err, "it must start with \"void solve(\", as in " EXAMPLE);

    do {
        struct parameter parameter = {0};

        if (signature.count == PARAMETER_LIMIT)
            return fail_input(err, "it has more than %d parameters", PARAMETER_LIMIT);
        if (!parse_parameter(&at, &parameter, err))
            return false;
        if (signature_find(&signature, parameter.name) >= 0)
            return fail_input(err, "two parameters are called %s", parameter.name);
        signature.parameters[signature.count++] = parameter;
    } while (accept(&at, ","));

    if (!accept(&at, ")"))
        return fail_input(err, "expected \",\" or \")\" after %s",
                          signature.parameters[signature.count - 1].name);
    accept(&at, ";");
    skip_spaces(&at);
    if (*at)
        return fail_input(err, "unexpected \"%.20s\" after the parameters", at);

    *out = signature;
    return true;
}

int signature_find(const struct signature *signature, const char *name)
{
    for (size_t i = 0; i < signature->count; i++) {
        if (string_equal(signature->parameters[i].name, name))
            return (int)i;
    }
    return -1;
}

char *signature_format(const struct signature *signature)
{
    struct text text = {0};

    text_add(&text, "extern \"C\" void solve(");
    for (size_t i = 0; i < signature->count; i++) {
        const struct parameter *parameter = &signature->parameters[i];

        text_format(&text, "%s%s%s%s %s", i ? ", " : "", parameter->is_const ? "const " : "",
                    parameter->type_name, parameter->is_pointer ? "*" : "", parameter->name);
    }
    text_add_char(&text, ')');
    return text_take(&text);
}

char *signature_includes(const struct signature *signature)
{
    bool needs_half = false;
    bool needs_stdint = false;

    for (size_t i = 0; i < signature->count; i++) {
        needs_half |= signature->parameters[i].type == ELEMENT_F16;
        needs_stdint |= strstr(signature->parameters[i].type_name, "int") &&
                        string_ends_with(signature->parameters[i].type_name, "_t");
    }
    return xformat("#include <cuda_runtime.h>\n%s%s", needs_half ? "#include <cuda_fp16.h>\n" : "",
                   needs_stdint ? "#include <stdint.h>\n" : "");
}

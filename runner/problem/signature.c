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

/* Comments too, since a signature is often pasted from a source file. */
static void skip_spaces(const char **at)
{
    for (;;) {
        const char *comment_end = string_starts_with(*at, "/*") ? strstr(*at + 2, "*/") : NULL;

        if (comment_end)
            *at = comment_end + 2;
        else if (string_starts_with(*at, "//"))
            *at += strcspn(*at, "\n");
        else if (string_starts_with(*at, "\u00a0"))
            *at += strlen("\u00a0");
        else if (isspace((unsigned char)**at))
            (*at)++;
        else
            return;
    }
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

static bool check_name(const char *name, size_t room, struct error *err)
{
    static const char *const keywords[] = {
        "auto",  "bool",   "case",   "char",   "class",    "default", "delete",   "double",
        "float", "int",    "long",   "new",    "operator", "private", "public",   "register",
        "short", "signed", "static", "switch", "template", "this",    "unsigned", "union",
    };

    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (string_equal(keywords[i], name))
            return fail_input(err, "%s is a word of C++; give each parameter a name of its own",
                              name);
    }
    return strlen(name) < room ||
           fail_input(err, "the name %.80s is too long; use at most %zu characters", name,
                      room - 1);
}

static bool fail_unknown_type(const char *name, const char *type_name, struct error *err)
{
    const char *closest = element_type_suggest(type_name);

    if (closest)
        return fail_input(err, "%s has the unknown type \"%s\"; did you mean \"%s\"?", name,
                          type_name, closest);
    return fail_input(err,
                      "%s has the unknown type \"%.80s\"; %suse float, double, half, size_t or an "
                      "integer type of 8 to 64 bits",
                      name, type_name,
                      strchr(type_name, ' ') ? "look for a missing comma or a misspelt const, and "
                                             : "");
}

/* parameter = {"const" | "__restrict__" | "*" | word} ["[" "]"]: the last word is the name. */
static bool parse_parameter(const char **at, struct parameter *out, struct error *err)
{
    AUTO_TEXT struct text words = {0};
    int stars = 0;

    for (;;) {
        if (accept(at, "const")) {
            out->is_const |= stars == 0;
        } else if (accept(at, "*")) {
            stars++;
        } else if (!accept(at, "__restrict__") && !accept(at, "__restrict") &&
                   !accept(at, "std::")) {
            size_t length = accept_name(at);

            if (length == 0)
                break;
            text_format(&words, "%s%.*s", words.length ? " " : "", (int)length, *at - length);
        }
    }

    if (accept(at, "&"))
        return fail_input(err, "a parameter cannot be a reference; pass a value, or a pointer");
    if (accept(at, "[]"))
        stars++;

    char *name = words.data ? strrchr(words.data, ' ') : NULL;
    if (!name)
        return fail_input(err, "each parameter needs a type and a name, as in " EXAMPLE);
    *name++ = '\0';

    if (!check_name(name, sizeof out->name, err))
        return false;
    if (stars > 1)
        return fail_input(err, "%s is a pointer to a pointer; pass one flat buffer", name);
    if (!element_type_parse(words.data, &out->type))
        return fail_unknown_type(name, words.data, err);

    snprintf(out->name, sizeof out->name, "%s", name);
    snprintf(out->type_name, sizeof out->type_name, "%s", words.data);
    out->is_pointer = stars == 1;
    return true;
}

/* signature = ['extern' '"C"'] "void" "solve" "(" parameter {"," parameter} ")" ["{" ["}"]] [";"]
 */
bool signature_parse(const char *text, struct signature *out, struct error *err)
{
    struct signature signature = {0};
    const char *at = text;

    /* A shell or a word processor may have been at the quotes. */
    if (accept(&at, "extern") && !accept(&at, "\"C\"") && !accept(&at, "\u201cC\u201d"))
        accept(&at, "C");
    if (accept(&at, "__global__"))
        return fail_input(err,
                          "solve runs on the host and launches the kernels; remove __global__");
    if (!accept(&at, "void") || !accept(&at, "solve") || !accept(&at, "("))
        return fail_input(err, "it must start with \"void solve(\", as in " EXAMPLE);

    do {
        struct parameter parameter = {0};

        if (signature.count == PARAMETER_LIMIT)
            return fail_input(err, "it has more than %d parameters", PARAMETER_LIMIT);
        if (!parse_parameter(&at, &parameter, err))
            return false;
        if (signature_find(&signature, parameter.name) >= 0)
            return fail_input(err, "two parameters are called %s; rename one", parameter.name);
        signature.parameters[signature.count++] = parameter;
    } while (accept(&at, ","));

    if (!accept(&at, ")"))
        return fail_input(err,
                          "expected \",\" or \")\" after %s; a parameter is only a type and a name",
                          signature.parameters[signature.count - 1].name);
    if (accept(&at, "{"))
        accept(&at, "}");
    accept(&at, ";");
    skip_spaces(&at);
    if (*at)
        return fail_input(err, "unexpected \"%.20s\" after the parameters; remove it", at);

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

bool signature_has_type(const struct signature *signature, enum element_type type)
{
    for (size_t i = 0; i < signature->count; i++) {
        if (signature->parameters[i].type == type)
            return true;
    }
    return false;
}

char *signature_includes(const struct signature *signature)
{
    struct text text = {0};
    bool needs_stdint = false;

    text_add(&text, "#include <cuda_runtime.h>\n");
    for (enum element_type type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        if (element_types[type].header && signature_has_type(signature, type))
            text_format(&text, "#include <%s>\n", element_types[type].header);
    }

    for (size_t i = 0; i < signature->count; i++)
        needs_stdint |= strstr(signature->parameters[i].type_name, "int") &&
                        string_ends_with(signature->parameters[i].type_name, "_t");
    if (needs_stdint)
        text_add(&text, "#include <stdint.h>\n");
    return text_take(&text);
}

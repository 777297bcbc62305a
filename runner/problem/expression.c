#include "runner/problem/expression.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define DEPTH_LIMIT 32

struct parser {
    const char *at;
    const struct expression_scope *scope;
    int depth;
    struct error *err;
};

enum function {
    FUNCTION_MIN,
    FUNCTION_MAX,
    FUNCTION_SQRT,
    FUNCTION_LOG2,
    FUNCTION_RANDOM,
    FUNCTION_COUNT,
};

static const struct {
    const char *name;
    size_t arguments;
} functions[FUNCTION_COUNT] = {
    [FUNCTION_MIN] = {"min", 2},   [FUNCTION_MAX] = {"max", 2},       [FUNCTION_SQRT] = {"sqrt", 1},
    [FUNCTION_LOG2] = {"log2", 1}, [FUNCTION_RANDOM] = {"random", 2},
};

static bool parse_sum(struct parser *parser, double *out);

static char peek(struct parser *parser)
{
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return *parser->at;
}

static bool accept(struct parser *parser, char character)
{
    if (peek(parser) != character)
        return false;
    parser->at++;
    return true;
}

static bool fail_expecting(struct parser *parser, const char *what)
{
    if (peek(parser) == '\0')
        return fail_input(parser->err, "expected %s at the end", what);
    return fail_input(parser->err, "expected %s at \"%.20s\"", what, parser->at);
}

/* number = digits ["." digits] ["e" ["+" | "-"] digits] */
static bool parse_number(struct parser *parser, double *out)
{
    AUTO_TEXT struct text digits = {0};
    const char *start = parser->at;

    for (;; parser->at++) {
        char character = *parser->at;
        bool exponent_sign =
            (character == '+' || character == '-') && tolower(parser->at[-1]) == 'e';

        if (character == '_' && isdigit((unsigned char)parser->at[1]))
            continue;
        if (!isalnum((unsigned char)character) && character != '.' && !exponent_sign)
            break;
        text_add_char(&digits, character);
    }

    char *end;
    *out = strtod(text_string(&digits), &end);
    if (*end != '\0' || isinf(*out))
        return fail_input(parser->err, "\"%.*s\" is not a number", (int)(parser->at - start),
                          start);
    return true;
}

static double apply(const struct parser *parser, enum function function, const double *arguments)
{
    switch (function) {
    case FUNCTION_MIN:
        return fmin(arguments[0], arguments[1]);
    case FUNCTION_MAX:
        return fmax(arguments[0], arguments[1]);
    case FUNCTION_SQRT:
        return sqrt(arguments[0]);
    case FUNCTION_LOG2:
        return log2(arguments[0]);
    default:
        return arguments[0] + (arguments[1] - arguments[0]) * parser->scope->draw();
    }
}

/* call = name "(" sum {"," sum} ")" */
static bool parse_call(struct parser *parser, const char *name, double *out)
{
    enum function function = 0;
    double arguments[2] = {0};
    size_t count = 0;

    while (function < FUNCTION_COUNT && !string_equal(functions[function].name, name))
        function++;
    if (function == FUNCTION_COUNT)
        return fail_input(parser->err, "there is no function %s; use min, max, sqrt or log2", name);
    if (function == FUNCTION_RANDOM && !parser->scope->draw)
        return fail_input(parser->err, "random() works only in the bounds of a fill");

    size_t wanted = functions[function].arguments;
    do {
        if (!parse_sum(parser, &arguments[count++]))
            return false;
    } while (count < wanted && accept(parser, ','));

    if (count < wanted || peek(parser) == ',')
        return fail_input(parser->err, "%s takes %s", name,
                          wanted == 1 ? "one argument" : "two arguments");
    if (!accept(parser, ')'))
        return fail_expecting(parser, "\")\"");

    *out = apply(parser, function, arguments);
    if (!isfinite(*out))
        return fail_input(parser->err, "%s(%g) is not a finite number", name, arguments[0]);
    return true;
}

static bool look_up(struct parser *parser, const char *name, double *out)
{
    const struct expression_scope *scope = parser->scope;

    for (size_t i = 0; i < scope->count; i++) {
        if (string_equal(scope->names[i], name)) {
            *out = scope->values[i];
            return true;
        }
    }

    const char *closest = string_closest(name, scope->names, scope->count);
    if (closest)
        return fail_input(parser->err, "%s is not a scalar of solve; did you mean %s?", name,
                          closest);
    if (scope->count == 0)
        return fail_input(parser->err, "\"%s\" is not a number", name);
    return fail_input(parser->err, "%s is not a scalar of solve", name);
}

/* primary = number | name | call | "(" sum ")" */
static bool parse_primary(struct parser *parser, double *out)
{
    char first = peek(parser);

    if (isdigit((unsigned char)first) || first == '.')
        return parse_number(parser, out);

    if (accept(parser, '('))
        return parse_sum(parser, out) && (accept(parser, ')') || fail_expecting(parser, "\")\""));

    const char *start = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
        parser->at++;
    if (parser->at == start)
        return fail_expecting(parser, "a number or a name");

    AUTO_FREE char *name = xstrndup(start, (size_t)(parser->at - start));
    return accept(parser, '(') ? parse_call(parser, name, out) : look_up(parser, name, out);
}

/* signed = {"+" | "-"} primary */
static bool parse_signed(struct parser *parser, double *out)
{
    double sign = 1;

    for (;;) {
        if (accept(parser, '-'))
            sign = -sign;
        else if (!accept(parser, '+'))
            break;
    }
    if (!parse_primary(parser, out))
        return false;

    *out *= sign;
    return true;
}

/* product = signed {("*" | "/" | "%") signed} */
static bool parse_product(struct parser *parser, double *out)
{
    if (!parse_signed(parser, out))
        return false;

    for (char operation; (operation = peek(parser)) && strchr("*/%", operation);) {
        double right = 0;

        parser->at++;
        if (!parse_signed(parser, &right))
            return false;
        if (operation != '*' && right == 0)
            return fail_input(parser->err, "it divides by zero");

        if (operation == '*')
            *out *= right;
        else if (operation == '%')
            *out = fmod(*out, right);
        else
            *out = parser->scope->whole_division ? trunc(*out / right) : *out / right;
    }
    return true;
}

/* sum = product {("+" | "-") product} */
static bool parse_sum(struct parser *parser, double *out)
{
    if (++parser->depth > DEPTH_LIMIT)
        return fail_input(parser->err, "its brackets nest deeper than %d levels", DEPTH_LIMIT);
    if (!parse_product(parser, out))
        return false;

    /* The sign is left for parse_signed to read. */
    while (peek(parser) == '+' || peek(parser) == '-') {
        double right = 0;

        if (!parse_product(parser, &right))
            return false;
        *out += right;
    }
    parser->depth--;
    return true;
}

bool expression_evaluate(const char *text, const struct expression_scope *scope, double *out,
                         struct error *err)
{
    struct parser parser = {.at = text, .scope = scope, .err = err};
    double value = 0;

    if (!parse_sum(&parser, &value))
        return false;
    if (peek(&parser) != '\0')
        return fail_expecting(&parser, "an operator");
    if (!isfinite(value))
        return fail_input(err, "its value is too large");

    *out = value;
    return true;
}

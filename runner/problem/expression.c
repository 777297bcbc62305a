#include "runner/problem/expression.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define DEPTH_LIMIT 32

struct parser {
    const char *text;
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

#define MINUS_ADVICE "type a plain hyphen for a minus sign"
#define QUOTES_ADVICE "remove the curly quotes"
#define TIMES_ADVICE "write * to multiply"
#define GROUPING_ADVICE "write a number as 1_000, or with a decimal point as 0.25"

/* What people write that the grammar lacks, and what to write instead. */
static const char *const habits[][2] = {
    {"\u2212", MINUS_ADVICE},
    {"\u2013", MINUS_ADVICE},
    {"\u201c", QUOTES_ADVICE},
    {"\u201d", QUOTES_ADVICE},
    {"\u2018", QUOTES_ADVICE},
    {"\u2019", QUOTES_ADVICE},
    {"\u00d7", TIMES_ADVICE},
    {"\u00b7", TIMES_ADVICE},
    {"x ", TIMES_ADVICE},
    {",", GROUPING_ADVICE},
    {"'", GROUPING_ADVICE},
    {"0", GROUPING_ADVICE},
    {"/", "write one /, which in a shape drops the remainder"},
};

static bool parse_shift(struct parser *parser, double *out);
static bool parse_signed(struct parser *parser, double *out);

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

static bool accept_pair(struct parser *parser, const char *pair)
{
    if (peek(parser) != pair[0] || parser->at[1] != pair[1])
        return false;
    parser->at += 2;
    return true;
}

static bool fail_expecting(struct parser *parser, const char *what)
{
    const char *advice = "the operators are + - * / % ^ and <<";

    if (peek(parser) == '\0')
        return fail_input(parser->err, "expected %s at the end%s", what,
                          parser->at > parser->text && parser->at[-1] == '%'
                              ? "; % is the remainder, so write 1% as 0.01"
                              : "");

    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (string_starts_with(parser->at, habits[i][0]))
            advice = habits[i][1];
    }
    return fail_input(parser->err, "expected %s at \"%.20s\"; %s", what, parser->at, advice);
}

static bool go_deeper(struct parser *parser)
{
    return ++parser->depth <= DEPTH_LIMIT ||
           fail_input(parser->err, "it nests deeper than %d levels; simplify it", DEPTH_LIMIT);
}

static bool check_power_allowed(struct parser *parser)
{
    return !parser->scope->whole_division ||
           fail_input(parser->err, "a shape cannot have a power or a shift; multiply it out, as in "
                                   "N * N or 1024");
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
        return fail_input(parser->err,
                          "\"%.*s\" is not a number; write one as 0.25, 4_000 or 1e6, with no unit "
                          "or suffix, and a product with *",
                          (int)(parser->at - start), start);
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

static bool fail_unknown_function(struct parser *parser, const char *name)
{
    const char *names[FUNCTION_COUNT];

    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        names[i] = functions[i].name;

    const char *closest = string_closest(name, names, FUNCTION_COUNT);
    if (closest)
        return fail_input(parser->err, "there is no function %s; did you mean %s?", name, closest);
    if (string_starts_with(name, "ceil") || string_equal(name, "floor"))
        return fail_input(parser->err,
                          "there is no function %s; in a shape, N / 4 rounds down and (N + 3) / 4 "
                          "rounds up",
                          name);
    return fail_input(parser->err, "there is no function %s; use min, max, sqrt or log2", name);
}

/* call = name "(" shift {"," shift} ")" */
static bool parse_call(struct parser *parser, const char *name, double *out)
{
    enum function function = 0;
    double arguments[2] = {0};
    size_t count = 0;

    while (function < FUNCTION_COUNT && !string_equal(functions[function].name, name))
        function++;
    if (function == FUNCTION_COUNT)
        return fail_unknown_function(parser, name);
    if (function == FUNCTION_RANDOM && !parser->scope->draw)
        return fail_input(parser->err, "random() works only in the bounds of a fill");

    size_t wanted = functions[function].arguments;
    do {
        if (!parse_shift(parser, &arguments[count++]))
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
        return fail_input(parser->err,
                          "\"%s\" is not a number, and no name can be used here; write its value",
                          name);

    AUTO_FREE char *all = string_join(scope->names, scope->count, ", ");
    return fail_input(parser->err, "%s is not a scalar of solve; use a number, or %s", name, all);
}

/* primary = number | name | call | "(" shift ")" */
static bool parse_primary(struct parser *parser, double *out)
{
    char first = peek(parser);

    if (isdigit((unsigned char)first) || first == '.')
        return parse_number(parser, out);

    if (accept(parser, '('))
        return parse_shift(parser, out) && (accept(parser, ')') || fail_expecting(parser, "\")\""));

    const char *start = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
        parser->at++;
    if (parser->at == start)
        return fail_expecting(parser, "a number or a name");

    AUTO_FREE char *name = xstrndup(start, (size_t)(parser->at - start));
    return accept(parser, '(') ? parse_call(parser, name, out) : look_up(parser, name, out);
}

/* power = primary [("^" | "**") signed] */
static bool parse_power(struct parser *parser, double *out)
{
    double exponent = 0;

    if (!parse_primary(parser, out))
        return false;
    if (!accept(parser, '^') && !accept_pair(parser, "**"))
        return true;
    if (!check_power_allowed(parser) || !go_deeper(parser) || !parse_signed(parser, &exponent))
        return false;

    parser->depth--;
    *out = pow(*out, exponent);
    return !isnan(*out) || fail_input(parser->err, "a negative number has no such power");
}

/* signed = {"+" | "-"} power */
static bool parse_signed(struct parser *parser, double *out)
{
    double sign = 1;

    for (;;) {
        if (accept(parser, '-'))
            sign = -sign;
        else if (!accept(parser, '+'))
            break;
    }
    if (!parse_power(parser, out))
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
    if (!parse_product(parser, out))
        return false;

    /* The sign is left for parse_signed to read. */
    while (peek(parser) == '+' || peek(parser) == '-') {
        double right = 0;

        if (!parse_product(parser, &right))
            return false;
        *out += right;
    }
    return true;
}

/* shift = sum ["<<" sum], which binds as loosely as in C */
static bool parse_shift(struct parser *parser, double *out)
{
    double places = 0;

    if (!go_deeper(parser) || !parse_sum(parser, out))
        return false;
    if (accept_pair(parser, "<<") && !(check_power_allowed(parser) && parse_sum(parser, &places)))
        return false;

    parser->depth--;
    *out *= exp2(places);
    return true;
}

bool expression_evaluate(const char *text, const struct expression_scope *scope, double *out,
                         struct error *err)
{
    struct parser parser = {.text = text, .at = text, .scope = scope, .err = err};
    double value = 0;

    if (peek(&parser) == '\0')
        return fail_input(err, "the value is missing; give a number");
    if (!parse_shift(&parser, &value))
        return false;
    if (peek(&parser) != '\0')
        return fail_expecting(&parser, "an operator");
    if (!isfinite(value))
        return fail_input(err, "its value is too large");

    *out = value;
    return true;
}

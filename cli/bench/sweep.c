#include "cli/bench/sweep.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/problem/expression.h"

#include <string.h>

/* Lets 0.1:0.3:+0.1 reach its end. */
#define ROUNDING 1e-14

struct range {
    double first;
    double last;
    double step;
    bool multiplies;
};

static bool fail_unknown_name(const struct signature *signature, const char *name,
                              struct error *err)
{
    const char *scalars[PARAMETER_LIMIT];
    size_t count = 0;

    for (size_t i = 0; i < signature->count; i++) {
        if (!signature->parameters[i].is_pointer)
            scalars[count++] = signature->parameters[i].name;
    }
    if (count == 0)
        return fail_input(err, "this problem's solve has no scalars to sweep");

    AUTO_FREE char *all = string_join(scalars, count, ", ");
    const char *nearest = string_closest(name, scalars, count);

    if (signature_find(signature, name) >= 0)
        return fail_input(err, "%s is a buffer; the scalars of solve are %s", name, all);
    if (nearest)
        return fail_input(err, "\"%s\" is not a scalar of solve (%s); did you mean \"%s\"?", name,
                          all, nearest);
    return fail_input(err, "\"%s\" is not a scalar of solve (%s)", name, all);
}

static bool parse_names(char *names, const struct signature *signature, bool *taken,
                        struct sweep *sweep, struct error *err)
{
    while (names) {
        const char *name = strsep(&names, ",");
        int index = signature_find(signature, name);

        if (!name[0])
            return fail_input(err, "a name is missing before \"=\"");
        if (index < 0 || signature->parameters[index].is_pointer)
            return fail_unknown_name(signature, name, err);
        if (taken[index])
            return fail_input(err, "%s is swept twice", name);

        taken[index] = true;
        sweep->parameters[sweep->parameter_count++] = (size_t)index;
    }
    return true;
}

static bool parse_number(const char *text, double *out, struct error *err)
{
    if (!text[0])
        return fail_input(err, "a number is missing");
    if (!expression_evaluate(text, &(struct expression_scope){0}, out, err))
        return fail_input(err, "\"%s\" is not a number, such as 4096, 1e6 or 25_000_000", text);
    return true;
}

static bool add_value(struct sweep *sweep, double value, struct error *err)
{
    for (size_t i = 0; i < sweep->value_count; i++) {
        if (sweep->values[i] == value)
            return true;
    }
    if (sweep->value_count == SIZE_LIMIT)
        return fail_input(err, "that is more than %d sizes", SIZE_LIMIT);

    sweep->values[sweep->value_count++] = value;
    return true;
}

static bool parse_list(char *list, struct sweep *sweep, struct error *err)
{
    while (list) {
        double value;

        if (!parse_number(strsep(&list, ","), &value, err) || !add_value(sweep, value, err))
            return false;
    }
    return true;
}

static bool parse_range(char *text, struct range *out, struct error *err)
{
    const char *first = strsep(&text, ":");
    const char *last = strsep(&text, ":");

    if (!text || (text[0] != 'x' && text[0] != '+') || strchr(text, ':'))
        return fail_input(err, "a range is FIRST:LAST:xFACTOR or FIRST:LAST:+STEP, such as "
                               "1024:65536:x2");

    out->multiplies = text[0] == 'x';
    if (!parse_number(first, &out->first, err) || !parse_number(last, &out->last, err) ||
        !parse_number(text + 1, &out->step, err))
        return false;

    if (out->last < out->first)
        return fail_input(err, "the range ends at %s, before its start at %s", last, first);
    if (out->multiplies && out->step <= 1)
        return fail_input(err, "the factor must be above 1");
    if (out->multiplies && out->first <= 0)
        return fail_input(err, "a range that multiplies must start above 0");
    if (out->step <= 0)
        return fail_input(err, "the step must be above 0");
    return true;
}

/* A factor such as 1.5 leaves fractions, which are rounded for an integer. */
static bool expand_range(const struct range *range, bool is_whole, struct sweep *sweep,
                         struct error *err)
{
    for (int i = 0; i <= SIZE_LIMIT; i++) {
        double value =
            range->multiplies ? range->first * pow(range->step, i) : range->first + range->step * i;

        if (value > range->last + fabs(range->last) * ROUNDING)
            return true;
        if (!add_value(sweep, is_whole && range->multiplies ? round(value) : value, err))
            return false;
    }
    return fail_input(err, "that is more than %d sizes", SIZE_LIMIT);
}

static bool parse_values(char *text, const struct signature *signature, struct sweep *sweep,
                         struct error *err)
{
    struct range range;
    bool is_whole = false;

    if (!strchr(text, ':'))
        return parse_list(text, sweep, err);

    for (size_t i = 0; i < sweep->parameter_count; i++)
        is_whole |= !element_is_float(signature->parameters[sweep->parameters[i]].type);
    return parse_range(text, &range, err) && expand_range(&range, is_whole, sweep, err);
}

static bool check_types(const struct signature *signature, const struct sweep *sweep,
                        struct error *err)
{
    for (size_t i = 0; i < sweep->parameter_count; i++) {
        const struct parameter *parameter = &signature->parameters[sweep->parameters[i]];

        for (size_t j = 0; j < sweep->value_count; j++) {
            if (!element_can_hold(parameter->type, sweep->values[j]))
                return fail_input(err, "%s is of type %s, which cannot hold %.15g", parameter->name,
                                  parameter->type_name, sweep->values[j]);
        }
    }
    return true;
}

bool sweep_parse(const char *text, const struct signature *signature, bool taken[PARAMETER_LIMIT],
                 struct sweep *out, struct error *err)
{
    AUTO_FREE char *names = xstrdup(text);
    char *values = strchr(names, '=');
    struct sweep sweep = {0};

    if (!values)
        return fail_input(err, "--sweep %.200s: expected NAME=SIZES, such as N=1024:65536:x2",
                          text);
    *values++ = '\0';

    if (strchr(values, '='))
        return fail_input(err, "--sweep %.200s: give each \"=\" a --sweep of its own", text);
    if (!parse_names(names, signature, taken, &sweep, err) ||
        !parse_values(values, signature, &sweep, err) || !check_types(signature, &sweep, err))
        return fail_within(err, "--sweep %.200s", text);

    *out = sweep;
    return true;
}

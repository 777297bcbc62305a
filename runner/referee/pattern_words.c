/* A wrong output's shape, as a message and a result give it. */
#include "runner/referee/pattern.h"

#include <stdio.h>
#include <stdlib.h>

/* How nearly a factor must equal a size: about the precision of a half. */
#define SAME_FACTOR 1e-3

/* Four digits, or as many as tell a large size from the next. */
static struct label figure_label(double figure, bool needs_more)
{
    struct label label;

    snprintf(label.text, sizeof label.text, "%.*g", needs_more || fabs(figure) >= 1000 ? 7 : 4,
             figure);
    return label;
}

/* A factor near 1 must not read as 1. */
static struct label factor_label(double factor)
{
    return figure_label(factor, fabs(factor - 1) < 0.01);
}

static bool equals_size(double factor, double size)
{
    return fabs(size) != 1 && fabs(factor - size) < fmin(SAME_FACTOR * fabs(size), 0.25);
}

static void describe_factor(struct text *text, double factor, const struct signature *signature,
                            const struct problem_case *test_case)
{
    const char *joint = ", which equals";

    text_format(text, " The output is off by a constant factor of %s", factor_label(factor).text);
    if (fabs(factor + 1) < SAME_FACTOR)
        text_add(text, ": every sign is reversed");

    for (size_t i = 0; i < signature->count; i++) {
        double size = test_case->arguments[i].scalar;
        bool is_reciprocal = equals_size(1 / factor, size);

        if (signature->parameters[i].is_pointer || (!is_reciprocal && !equals_size(factor, size)))
            continue;

        text_format(text, "%s %s%s", joint, is_reciprocal ? "1 / " : "",
                    signature->parameters[i].name);
        joint = " and";
    }
    text_add_char(text, '.');
}

static void describe_right_part(struct text *text, const struct pattern *pattern)
{
    bool is_first = pattern->kind == PATTERN_FIRST_ONLY;
    const char *end = is_first ? "first" : "last";

    if (pattern->has_whole_rows && pattern->extent[0] == 1)
        text_format(text, " Only the %s row is right.", end);
    else if (pattern->has_whole_rows)
        text_format(text, " Only the %s %s rows are right.", end,
                    count_label(pattern->extent[0]).text);
    else if (pattern->extent[0] > 0)
        text_format(text, " Only the %s tile is right: %s rows by %s columns, at the %s.", end,
                    count_label(pattern->extent[0]).text, count_label(pattern->extent[1]).text,
                    is_first ? "top left" : "bottom right");
    else
        text_format(text, " Only the %s %s elements are right.", end,
                    count_label(pattern->extent[1]).text);
}

void pattern_describe(struct text *text, const struct pattern *pattern,
                      const struct signature *signature, const struct problem_case *test_case)
{
    const char *place = pattern->shift_unit == SHIFT_ROW ? "row" : "element";

    if (pattern->kind == PATTERN_TRANSPOSED)
        text_add(text, " The output is transposed: the values are right, but rows and columns have "
                       "changed places.");
    else if (pattern->kind == PATTERN_SHIFTED)
        text_format(text, " The output is shifted by one %s: %s i holds what belongs in %s i %c 1.",
                    place, place, place, pattern->shift > 0 ? '-' : '+');
    else if (pattern->kind == PATTERN_REVERSED)
        text_add(text,
                 " The output is reversed: the values are right, but run from last to first.");
    else if (pattern->kind == PATTERN_OFFSET)
        text_format(text, " The output is off by a constant: the values are too %s by %s.",
                    pattern->offset > 0 ? "large" : "small",
                    figure_label(fabs(pattern->offset), false).text);
    else if (pattern->kind == PATTERN_FACTOR)
        describe_factor(text, pattern->factor, signature, test_case);
    else
        describe_right_part(text, pattern);
}

struct pattern *pattern_report(const struct pattern *pattern)
{
    struct pattern *report = xcalloc(1, sizeof *report);

    *report = *pattern;
    report->factor = strtod(factor_label(pattern->factor).text, NULL);
    report->offset = strtod(figure_label(pattern->offset, false).text, NULL);
    return report;
}

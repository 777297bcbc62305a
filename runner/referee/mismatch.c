#include "runner/referee/mismatch.h"

#include "base/list.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Within this many tolerances, the cause is more likely rounding than a wrong formula; but with a
 * wide tolerance, only within this share of the value. */
#define NEAR_MISS 200
#define NEAR_SHARE 0.1

/* Rounding that spares most elements can only just have pushed the others over the tolerance. */
#define FEW_WRONG_SHARE 8
#define NEAR_MISS_OF_FEW 4

static void split_index(const struct argument *buffer, uint64_t index,
                        uint64_t indices[DIMENSION_LIMIT])
{
    for (size_t i = buffer->dimensions; i-- > 0;) {
        indices[i] = index % buffer->shape[i];
        index /= buffer->shape[i];
    }
}

/* The shortest digits that read back as the same element: 0.1, not 0.10000000149011612. */
static struct label number_label(enum element_type type, double number)
{
    struct label label;

    for (int digits = element_is_float(type) ? 6 : 17; digits <= 17; digits++) {
        snprintf(label.text, sizeof label.text, "%.*g", digits, isnan(number) ? NAN : number);
        if (!element_is_float(type) || element_from_number(type, strtod(label.text, NULL)) ==
                                           element_from_number(type, number))
            break;
    }
    return label;
}

static bool all_near_misses(const struct problem_case *test_case, const struct mismatch *mismatch)
{
    bool are_few =
        mismatch->wrong < test_case->arguments[mismatch->parameter].elements / FEW_WRONG_SHARE;
    double tolerances = are_few ? NEAR_MISS_OF_FEW : NEAR_MISS;

    for (size_t i = 0; i < mismatch->sample_count; i++) {
        const struct mismatch_sample *sample = &mismatch->samples[i];
        double allowed = test_case->atol + test_case->rtol * fabs(sample->expected);
        double near = fmin(tolerances * allowed, NEAR_SHARE * fmax(fabs(sample->expected), 1));

        if (!(fabs(sample->actual - sample->expected) <= near))
            return false;
    }
    return true;
}

static void add_unwritten(struct text *text, const struct argument *buffer,
                          const struct mismatch *mismatch)
{
    /* Of a single wrong element, the first sentence has said it. */
    if (mismatch->unwritten == buffer->elements)
        text_add(text, " Nothing was written to it.");
    else if (mismatch->unwritten > 0 && mismatch->wrong > 1)
        text_format(text, " %s of them %s never written.", count_label(mismatch->unwritten).text,
                    mismatch->unwritten == 1 ? "was" : "were");
}

/* A shape says more than a guess can, unless it only says which elements were left out. */
static bool needs_advice(const struct mismatch *mismatch)
{
    enum pattern_kind kind = mismatch->pattern.kind;

    return kind == PATTERN_NONE ||
           ((kind == PATTERN_FIRST_ONLY || kind == PATTERN_LAST_ONLY) && mismatch->unwritten > 0);
}

static void add_advice(struct text *text, const struct problem_case *test_case,
                       enum element_type type, const struct mismatch *mismatch)
{
    const struct argument *buffer = &test_case->arguments[mismatch->parameter];

    if (mismatch->unwritten == buffer->elements)
        text_add(text, "Check that a kernel is launched, with enough threads for this size, and "
                       "that it stores to this output.");
    else if (mismatch->unwritten > 0)
        text_add(text, "Check that the grid covers every element, and that no branch skips the "
                       "store.");
    else if (mismatch->not_a_number > 0)
        text_format(text,
                    "NaN comes from arithmetic such as inf / inf or 0 / 0, or from reading memory "
                    "before writing it: %s as NaN here, not as zero.",
                    buffer->fill.kind == FILL_POISON ? "outputs and cudaMalloc's memory start"
                                                     : "cudaMalloc's memory starts");
    else if (element_is_float(type) && all_near_misses(test_case, mismatch))
        text_format(text,
                    "%s close, but the tolerance is %.3g + %.3g * |expected|: look for lower "
                    "precision, or a term left out.",
                    mismatch->wrong == 1 ? "The value is" : "The first wrong values are",
                    test_case->atol, test_case->rtol);
}

void mismatch_explain(const struct problem *problem, const struct problem_case *test_case,
                      struct mismatch *mismatch, struct fault *fault)
{
    const struct parameter *parameter = &problem->signature.parameters[mismatch->parameter];
    const struct argument *buffer = &test_case->arguments[mismatch->parameter];
    const struct mismatch_sample *first = &mismatch->samples[0];
    uint64_t indices[DIMENSION_LIMIT];
    AUTO_TEXT struct text text = {0};
    AUTO_TEXT struct text advice = {0};

    text_format(&text, "%s of %s element%s of %s %s: %s", count_label(mismatch->wrong).text,
                count_label(buffer->elements).text, buffer->elements == 1 ? "" : "s",
                parameter->name, mismatch->wrong == 1 ? "differs" : "differ", parameter->name);

    split_index(buffer, first->index, indices);
    for (size_t i = 0; i < buffer->dimensions; i++)
        text_format(&text, "[%" PRIu64 "]", indices[i]);

    text_format(&text, " should be %s", number_label(parameter->type, first->expected).text);
    if (first->unwritten)
        text_add(&text, " but was never written.");
    else
        text_format(&text, " but is %s.", number_label(parameter->type, first->actual).text);

    add_unwritten(&text, buffer, mismatch);
    if (mismatch->pattern.kind != PATTERN_NONE)
        pattern_describe(&text, &mismatch->pattern, &problem->signature, test_case);
    if (needs_advice(mismatch))
        add_advice(&advice, test_case, parameter->type, mismatch);

    snprintf(mismatch->advice, sizeof mismatch->advice, "%s", text_string(&advice));
    fault_set(fault, FAULT_MISMATCH, 0, "%s", text.data);
}

static double shortest(enum element_type type, double number)
{
    return strtod(number_label(type, number).text, NULL);
}

static struct wrong_map *report_map(const struct mismatch_map *map)
{
    struct wrong_map *report = xcalloc(1, sizeof *report);

    memcpy(report->shape, map->shape, sizeof report->shape);
    memcpy(report->cell, map->cell, sizeof report->cell);
    for (size_t i = 0; i < MAP_SIDE && map->rows[i][0]; i++)
        *APPEND(report->rows, report->row_count) = xstrdup(map->rows[i]);
    return report;
}

struct result_mismatch *mismatch_report(const struct problem *problem,
                                        const struct problem_case *test_case,
                                        const struct mismatch *mismatch)
{
    const struct parameter *parameter = &problem->signature.parameters[mismatch->parameter];
    const struct argument *buffer = &test_case->arguments[mismatch->parameter];
    struct result_mismatch *report = xcalloc(1, sizeof *report);

    report->buffer = xstrdup(parameter->name);
    report->wrong = mismatch->wrong;
    report->total = buffer->elements;
    report->unwritten = mismatch->unwritten;

    for (size_t i = 0; i < mismatch->sample_count; i++) {
        const struct mismatch_sample *sample = &mismatch->samples[i];
        struct wrong_element *element = APPEND(report->first, report->first_count);

        element->index = xcalloc(DIMENSION_LIMIT, sizeof *element->index);
        element->dimensions = buffer->dimensions;
        split_index(buffer, sample->index, element->index);
        element->expected = shortest(parameter->type, sample->expected);
        element->actual = shortest(parameter->type, sample->actual);
        element->unwritten = sample->unwritten;
    }
    if (mismatch->map.shape[0] > 0)
        report->map = report_map(&mismatch->map);
    if (mismatch->pattern.kind != PATTERN_NONE)
        report->pattern = pattern_report(&mismatch->pattern);
    return report;
}

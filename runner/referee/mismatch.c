#include "runner/referee/mismatch.h"

#include "base/text.h"
#include "runner/referee/pattern_words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

static bool all_near_misses(const struct problem_case *round, const struct mismatch *mismatch)
{
    bool are_few =
        mismatch->wrong < round->arguments[mismatch->parameter].elements / FEW_WRONG_SHARE;
    double tolerances = are_few ? NEAR_MISS_OF_FEW : NEAR_MISS;

    for (size_t i = 0; i < mismatch->sample_count; i++) {
        const struct mismatch_sample *sample = &mismatch->samples[i];
        double allowed = round->atol + round->rtol * fabs(sample->expected);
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

static void add_advice(struct text *text, const struct problem_case *round, enum element_type type,
                       const struct mismatch *mismatch)
{
    const struct argument *buffer = &round->arguments[mismatch->parameter];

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
    else if (element_is_float(type) && all_near_misses(round, mismatch))
        text_format(text,
                    "%s close, but the tolerance is %.3g + %.3g * |expected|: look for lower "
                    "precision, or a term left out.",
                    mismatch->wrong == 1 ? "The value is" : "The first wrong values are",
                    round->atol, round->rtol);
}

void mismatch_explain(const struct problem *problem, const struct problem_case *round,
                      struct mismatch *mismatch, struct fault *fault)
{
    const struct parameter *parameter = &problem->signature.parameters[mismatch->parameter];
    const struct argument *buffer = &round->arguments[mismatch->parameter];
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
        pattern_describe(&text, &mismatch->pattern, &problem->signature, round);
    if (needs_advice(mismatch))
        add_advice(&advice, round, parameter->type, mismatch);

    snprintf(mismatch->advice, sizeof mismatch->advice, "%s", text_string(&advice));
    fault_set(fault, FAULT_MISMATCH, 0, "%s", text.data);
}

static void add_element(cJSON *object, const char *key, enum element_type type, double number)
{
    json_add_number(object, key, strtod(number_label(type, number).text, NULL));
}

static void add_map(cJSON *json, const struct mismatch_map *map)
{
    cJSON *entry = cJSON_AddObjectToObject(json, "map");
    cJSON *shape = cJSON_AddArrayToObject(entry, "shape");
    cJSON *cell = cJSON_AddArrayToObject(entry, "cell");
    cJSON *rows = cJSON_AddArrayToObject(entry, "rows");

    for (int axis = 0; axis < 2; axis++) {
        cJSON_AddItemToArray(shape, json_create_number((double)map->shape[axis]));
        cJSON_AddItemToArray(cell, json_create_number((double)map->cell[axis]));
    }
    for (size_t i = 0; i < MAP_SIDE && map->rows[i][0]; i++)
        cJSON_AddItemToArray(rows, cJSON_CreateString(map->rows[i]));
}

cJSON *mismatch_json(const struct problem *problem, const struct problem_case *round,
                     const struct mismatch *mismatch)
{
    const struct parameter *parameter = &problem->signature.parameters[mismatch->parameter];
    const struct argument *buffer = &round->arguments[mismatch->parameter];
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "buffer", parameter->name);
    json_add_number(json, "wrong", (double)mismatch->wrong);
    json_add_number(json, "total", (double)buffer->elements);
    json_add_number(json, "unwritten", (double)mismatch->unwritten);

    cJSON *first = cJSON_AddArrayToObject(json, "first");
    for (size_t i = 0; i < mismatch->sample_count; i++) {
        const struct mismatch_sample *sample = &mismatch->samples[i];
        cJSON *entry = json_append_object(first);
        cJSON *index = cJSON_AddArrayToObject(entry, "index");
        uint64_t indices[DIMENSION_LIMIT];

        split_index(buffer, sample->index, indices);
        for (size_t axis = 0; axis < buffer->dimensions; axis++)
            cJSON_AddItemToArray(index, json_create_number((double)indices[axis]));
        add_element(entry, "expected", parameter->type, sample->expected);
        add_element(entry, "actual", parameter->type, sample->actual);
        cJSON_AddBoolToObject(entry, "unwritten", sample->unwritten);
    }
    if (mismatch->map.shape[0] > 0)
        add_map(json, &mismatch->map);
    if (mismatch->pattern.kind != PATTERN_NONE)
        cJSON_AddItemToObject(json, "pattern", pattern_json(&mismatch->pattern));
    return json;
}

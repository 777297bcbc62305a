#include "runner/referee/mismatch.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Within this many tolerances, the cause is more likely rounding than a wrong formula; but with a
 * wide tolerance, only within this share of the value. */
#define NEAR_MISS 200
#define NEAR_SHARE 0.1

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
    for (size_t i = 0; i < mismatch->sample_count; i++) {
        const struct mismatch_sample *sample = &mismatch->samples[i];
        double allowed = round->atol + round->rtol * fabs(sample->expected);
        double near = fmin(NEAR_MISS * allowed, NEAR_SHARE * fmax(fabs(sample->expected), 1));

        if (!(fabs(sample->actual - sample->expected) <= near))
            return false;
    }
    return true;
}

static void add_advice(struct text *text, const struct problem_case *round,
                       const struct mismatch *mismatch)
{
    if (mismatch->unwritten == round->arguments[mismatch->parameter].elements)
        text_add(text, " Nothing was written to it: check that a kernel is launched, with enough "
                       "threads for this size.");
    else if (mismatch->unwritten > 0)
        text_format(text, " %s of them %s never written: check that the grid covers every element.",
                    count_label(mismatch->unwritten).text,
                    mismatch->unwritten == 1 ? "was" : "were");
    else if (mismatch->not_a_number > 0)
        text_add(text, " NaN comes from inf / inf or 0 / 0, or from reading memory before writing "
                       "it: outputs and cudaMalloc's memory start as NaN here, not as zero.");
    else if (all_near_misses(round, mismatch))
        text_format(text,
                    " That is close, but the tolerance is %.3g + %.3g * |expected|: look for lower "
                    "precision, or a term left out.",
                    round->atol, round->rtol);
}

void mismatch_explain(const struct problem *problem, const struct problem_case *round,
                      const struct mismatch *mismatch, struct fault *fault)
{
    const struct parameter *parameter = &problem->signature.parameters[mismatch->parameter];
    const struct argument *buffer = &round->arguments[mismatch->parameter];
    const struct mismatch_sample *first = &mismatch->samples[0];
    uint64_t indices[DIMENSION_LIMIT];
    AUTO_TEXT struct text text = {0};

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

    add_advice(&text, round, mismatch);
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
    return json;
}

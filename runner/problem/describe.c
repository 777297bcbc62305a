/* What students are told of a problem. */
#include "runner/problem/spec.h"

#include "base/memory.h"
#include "base/text.h"

_Static_assert(SIZES_LIMIT >= PARAMETER_LIMIT, "every scalar has room");

struct sizes case_sizes(const struct problem *problem, const struct problem_case *of)
{
    struct sizes sizes = {0};

    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct parameter *parameter = &problem->signature.parameters[i];

        if (!parameter->is_pointer)
            sizes_add(&sizes, parameter->name, of->arguments[i].scalar);
    }
    return sizes;
}

static cJSON *case_sizes_json(const struct problem *problem, const struct problem_case *of)
{
    struct sizes sizes = case_sizes(problem, of);

    return sizes_to_json(&sizes);
}

char *case_sizes_text(const struct problem *problem, const struct problem_case *of)
{
    struct text text = {0};

    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct parameter *parameter = &problem->signature.parameters[i];

        if (!parameter->is_pointer)
            text_format(&text, "%s%s = %.15g", text.length ? ", " : "", parameter->name,
                        of->arguments[i].scalar);
    }
    return text_take(&text);
}

cJSON *problem_summary(const struct problem *problem)
{
    cJSON *summary = cJSON_CreateObject();
    const struct tree *tags = tree_member(problem->document, "tags");

    json_add_string(summary, "id", problem->id);
    json_add_string(summary, "title", problem->title);
    json_add_string(summary, "difficulty", problem->difficulty);

    cJSON *list = cJSON_AddArrayToObject(summary, "tags");
    for (size_t i = 0; tags && i < tags->count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(tags->children[i]->text));
    return summary;
}

static void add_code(cJSON *description, const struct signature *signature)
{
    AUTO_FREE char *declaration = signature_format(signature);
    AUTO_FREE char *includes = signature_includes(signature);
    AUTO_FREE char *starter = xformat("%s\n"
                                      "// The pointers are device pointers: launch your kernels on "
                                      "them.\n"
                                      "%s\n{\n}\n",
                                      includes, declaration);

    json_add_string(description, "signature", declaration);
    json_add_string(description, "starter", starter);
}

static void add_tolerance(cJSON *description, const struct tree *written)
{
    static const char *const keys[] = {"atol", "rtol"};
    cJSON *tolerance = cJSON_AddObjectToObject(description, "tolerance");

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct tree *node = tree_member(written, keys[i]);

        json_add_string(tolerance, keys[i], node ? node->text : "0");
    }
}

static void add_example(cJSON *examples, const struct problem *problem,
                        const struct problem_case *example)
{
    cJSON *entry = json_append_object(examples);

    json_add_string(entry, "name", example->name);
    cJSON_AddItemToObject(entry, "sizes", case_sizes_json(problem, example));

    cJSON *inputs = cJSON_AddObjectToObject(entry, "inputs");
    for (size_t i = 0; i < problem->signature.count; i++) {
        if (example->arguments[i].fill.kind != FILL_VALUES)
            continue;

        cJSON *values = cJSON_AddArrayToObject(inputs, problem->signature.parameters[i].name);
        for (size_t index = 0; index < example->arguments[i].elements; index++) {
            struct error checked_at_load;
            double value = 0;

            spec_fill_value(problem, example, i, index, &value, &checked_at_load);
            cJSON_AddItemToArray(values, json_create_number(value));
        }
    }
}

cJSON *problem_describe(const struct problem *problem)
{
    cJSON *description = problem_summary(problem);

    json_add_string(description, "statement", problem->statement);
    add_code(description, &problem->signature);
    add_tolerance(description, tree_member(problem->document, "tolerance"));
    cJSON_AddBoolToObject(description, "has_checker",
                          problem->routines.names[ROUTINE_CHECKER] != NULL);
    json_add_number(description, "time_limit", problem->time_limit);

    cJSON *examples = cJSON_AddArrayToObject(description, "examples");
    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].example)
            add_example(examples, problem, &problem->cases[i]);
    }

    cJSON *ranked = cJSON_AddObjectToObject(description, "ranked");
    for (int kind = 0; kind < DEVICE_KIND_COUNT; kind++) {
        cJSON *sizes = cJSON_AddArrayToObject(ranked, device_kind_name(kind));

        for (size_t i = 0; i < problem->case_count; i++) {
            if (problem->cases[i].ranked && problem->cases[i].runs_on[kind])
                cJSON_AddItemToArray(sizes, case_sizes_json(problem, &problem->cases[i]));
        }
    }
    return description;
}

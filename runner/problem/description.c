#include "runner/problem/description.h"

#include "base/list.h"
#include "runner/problem/spec.h"

static struct problem_summary summarize(const struct problem *problem)
{
    const struct tree *tags = tree_member(problem->document, "tags");
    struct problem_summary summary = {
        .id = xstrdup(problem->id),
        .title = xstrdup(problem->title),
        .difficulty = problem->difficulty ? xstrdup(problem->difficulty) : NULL,
    };

    for (size_t i = 0; tags && i < tags->count; i++)
        *APPEND(summary.tags, summary.tag_count) = xstrdup(tags->children[i]->text);
    return summary;
}

struct problem_list library_list(const struct library *library)
{
    struct problem_list list = {0};

    for (size_t i = 0; i < library_count(library); i++)
        *APPEND(list.items, list.count) = summarize(library_at(library, i));
    return list;
}

static char *written_tolerance(const struct problem *problem, const char *key)
{
    const struct tree *node = tree_member(tree_member(problem->document, "tolerance"), key);

    return xstrdup(node ? node->text : "0");
}

static struct example describe_example(const struct problem *problem, const struct problem_case *of)
{
    struct example example = {xstrdup(of->name), case_sizes(problem, of)};
    struct error checked_at_load;

    for (size_t i = 0; i < problem->signature.count; i++) {
        if (of->arguments[i].fill.kind != FILL_VALUES)
            continue;

        struct example_input *input = APPEND(example.inputs, example.input_count);
        input->name = xstrdup(problem->signature.parameters[i].name);
        for (size_t index = 0; index < of->arguments[i].elements; index++)
            spec_fill_value(problem, of, i, index, APPEND(input->values, input->value_count),
                            &checked_at_load);
    }
    return example;
}

struct description problem_describe(const struct problem *problem)
{
    AUTO_FREE char *includes = signature_includes(&problem->signature);
    struct description description = {
        .summary = summarize(problem),
        .statement = xstrdup(problem->statement),
        .signature = signature_format(&problem->signature),
        .atol = written_tolerance(problem, "atol"),
        .rtol = written_tolerance(problem, "rtol"),
        .has_checker = problem->routines.names[ROUTINE_CHECKER] != NULL,
        .time_limit = problem->time_limit,
    };

    description.starter =
        xformat("%s\n// The pointers are device pointers: launch your kernels on them.\n%s\n{\n}\n",
                includes, description.signature);

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (one->example)
            *APPEND(description.examples, description.example_count) =
                describe_example(problem, one);
        for (int kind = 0; kind < DEVICE_KIND_COUNT; kind++) {
            struct ranked_sizes *ranked = &description.ranked[kind];

            if (one->ranked && one->runs_on[kind])
                *APPEND(ranked->items, ranked->count) = case_sizes(problem, one);
        }
    }
    return description;
}

static void map_summary(struct mapper *json, void *record)
{
    struct problem_summary *summary = record;

    map_string(json, "id", &summary->id, MAP_ALWAYS);
    map_string(json, "title", &summary->title, MAP_ALWAYS);
    map_string(json, "difficulty", &summary->difficulty, MAP_OR_NULL);
    MAP_LIST(json, "tags", summary->tags, summary->tag_count, map_string_item);
}

static void map_problem_list(struct mapper *json, void *record)
{
    struct problem_list *list = record;

    MAP_LIST(json, NULL, list->items, list->count, map_summary);
}

/* The inputs' names are the keys. */
static void map_inputs(struct mapper *json, void *record)
{
    struct example *example = record;
    const cJSON *member;

    if (json->mode == MAPPER_READS && cJSON_IsObject(json->from)) {
        cJSON_ArrayForEach (member, json->from)
            APPEND(example->inputs, example->input_count)->name = xstrdup(member->string);
    }

    for (size_t i = 0; i < example->input_count; i++) {
        struct example_input *input = &example->inputs[i];

        MAP_LIST(json, input->name, input->values, input->value_count, map_number_item);
        if (json->mode == MAPPER_FREES)
            free(input->name);
    }
    if (json->mode == MAPPER_FREES)
        free(example->inputs);
}

static void map_example(struct mapper *json, void *record)
{
    struct example *example = record;

    map_string(json, "name", &example->name, MAP_ALWAYS);
    map_object(json, "sizes", &example->sizes, map_sizes);
    map_object(json, "inputs", example, map_inputs);
}

static void map_tolerance(struct mapper *json, void *record)
{
    struct description *description = record;

    map_string(json, "atol", &description->atol, MAP_ALWAYS);
    map_string(json, "rtol", &description->rtol, MAP_ALWAYS);
}

static void map_ranked(struct mapper *json, void *record)
{
    struct ranked_sizes *ranked = record;

    for (int kind = 0; kind < DEVICE_KIND_COUNT; kind++)
        MAP_LIST(json, device_kind_name(kind), ranked[kind].items, ranked[kind].count, map_sizes);
}

static void map_description(struct mapper *json, void *record)
{
    struct description *description = record;

    map_summary(json, &description->summary);
    map_string(json, "statement", &description->statement, MAP_ALWAYS);
    map_string(json, "signature", &description->signature, MAP_ALWAYS);
    map_string(json, "starter", &description->starter, MAP_ALWAYS);
    map_object(json, "tolerance", description, map_tolerance);
    map_bool(json, "has_checker", &description->has_checker, MAP_ALWAYS);
    map_number(json, "time_limit", &description->time_limit, MAP_ALWAYS);
    MAP_LIST(json, "examples", description->examples, description->example_count, map_example);
    map_object(json, "ranked", description->ranked, map_ranked);
}

void description_free(struct description *description)
{
    map_free(map_description, description);
}

void problem_list_free(struct problem_list *list)
{
    map_free(map_problem_list, list);
}

cJSON *description_to_json(const struct description *description)
{
    return map_write(map_description, description);
}

struct description description_from_json(const cJSON *json)
{
    struct description description = {0};

    map_read(map_description, json, &description);
    return description;
}

cJSON *problem_summary_to_json(const struct problem_summary *summary)
{
    return map_write(map_summary, summary);
}

struct problem_list problem_list_from_json(const cJSON *json)
{
    struct problem_list list = {0};

    map_read(map_problem_list, json, &list);
    return list;
}

cJSON *problem_summary_json(const struct problem *problem)
{
    struct problem_summary summary = summarize(problem);
    cJSON *json = problem_summary_to_json(&summary);

    map_free(map_summary, &summary);
    return json;
}

cJSON *library_list_json(const struct library *library)
{
    AUTO_PROBLEM_LIST struct problem_list list = library_list(library);

    return map_write(map_problem_list, &list);
}

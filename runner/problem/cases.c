/* Reads a problem's test cases and ranked sizes. */
#include "runner/problem/spec.h"

#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BUFFER_LIMIT (256 * GIB)

/* A ranked size takes only the first two. */
static const char *const case_keys[] = {"name", "generator", "example", "device", "hidden"};
static const char *const reserved_keys[] = {"name", "example", "device"};
static const char *const fill_keys[] = {"uniform", "normal", "constant", "values"};
static const char *const device_keys[] = {[DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu"};

static bool check_case_keys(const struct problem *problem, const struct tree *node, bool ranked,
                            struct error *err)
{
    const char *keys[PARAMETER_LIMIT + COUNT_OF(case_keys)];
    size_t count = 0;

    if (node->kind != TREE_MAP)
        return fail_in(err, problem, node, "a case is a map of solve's scalars, such as {N: 1000}");

    for (size_t i = 0; i < problem->signature.count; i++)
        keys[count++] = problem->signature.parameters[i].name;
    for (size_t i = 0; i < (ranked ? 2 : COUNT_OF(case_keys)); i++)
        keys[count++] = case_keys[i];
    return tree_check_keys(node, keys, count, problem->file_name, err);
}

/* A parameter may be called `hidden` or `generator`, and then the key is its own. */
static const struct tree *label_of(const struct problem *problem, const struct tree *node,
                                   const char *key)
{
    return signature_find(&problem->signature, key) < 0 ? tree_member(node, key) : NULL;
}

bool spec_parse_flag(const struct problem *problem, const struct tree *flag, bool *out,
                     struct error *err)
{
    const char *word = !flag ? "false" : flag->text ? flag->text : "";

    *out = strcasecmp(word, "true") == 0 || strcasecmp(word, "yes") == 0;
    if (flag && !*out && strcasecmp(word, "false") != 0 && strcasecmp(word, "no") != 0)
        return fail_in(err, problem, flag, "%s is true or false, not \"%.40s\"", flag->key, word);
    return true;
}

static bool parse_labels(const struct problem *problem, const struct tree *node,
                         struct problem_case *out, struct error *err)
{
    const struct tree *name = tree_member(node, "name");
    const struct tree *device = tree_member(node, "device");

    if (name) {
        if (!spec_require(problem, node, "name", TREE_SCALAR, "one past a block", err))
            return false;
        if (strlen(name->text) >= sizeof out->name)
            return fail_in(err, problem, name, "a case's name has at most %zu bytes",
                           sizeof out->name - 1);
        snprintf(out->name, sizeof out->name, "%s", name->text);
    }

    if (!spec_parse_flag(problem, tree_member(node, "example"), &out->example, err) ||
        !spec_parse_flag(problem, label_of(problem, node, "hidden"), &out->hidden, err))
        return false;
    if (out->example && out->hidden)
        return fail_in(err, problem, node, "an example is shown, so it cannot be hidden; keep one");

    if (device) {
        const char *word = device->text ? device->text : "";

        for (int kind = 0; kind < DEVICE_KIND_COUNT; kind++)
            out->runs_on[kind] = strcasecmp(word, device_keys[kind]) == 0;
        if (!out->runs_on[DEVICE_GPU] && !out->runs_on[DEVICE_CPU])
            return fail_in(err, problem, device, "device is gpu or cpu, not \"%.40s\"", word);
    }
    return true;
}

static bool parse_scalar(const struct problem *problem, const struct tree *node, size_t index,
                         struct problem_case *out, struct error *err)
{
    const struct parameter *parameter = &problem->signature.parameters[index];
    const struct tree *member = tree_member(node, parameter->name);
    double *scalar = &out->arguments[index].scalar;

    if (!spec_require(problem, node, parameter->name, TREE_SCALAR, "1000", err) ||
        !spec_evaluate(problem, NULL, member, (struct expression_scope){0}, scalar, err))
        return false;
    if (!element_can_hold(parameter->type, *scalar))
        return fail_in(err, problem, member, "%s is of type %s, which cannot hold %.17g",
                       parameter->name, parameter->type_name, *scalar);
    return true;
}

static bool work_out_shape(const struct problem *problem, const struct tree *node, size_t index,
                           struct problem_case *out, struct error *err)
{
    const struct tree *shape = spec_shape(problem, index);
    const struct parameter *parameter = &problem->signature.parameters[index];
    struct argument *argument = &out->arguments[index];
    double elements = 1;

    for (size_t i = 0; i < shape->count; i++) {
        double extent;

        if (!spec_evaluate(problem, out, shape->children[i],
                           (struct expression_scope){.whole_division = true}, &extent, err))
            return false;
        if (extent < 0 || extent != floor(extent))
            return fail_in(err, problem, node,
                           "in this case %s has a dimension of %g (`%.80s`); it must be a whole "
                           "number, and not negative",
                           parameter->name, extent, shape->children[i]->text);

        elements *= extent;
        if (fmax(elements, extent) * element_size(parameter->type) > BUFFER_LIMIT)
            return fail_in(err, problem, node, "in this case %s is larger than %s", parameter->name,
                           bytes_label(BUFFER_LIMIT).text);
        argument->shape[argument->dimensions++] = (uint64_t)extent;
    }
    argument->elements = (uint64_t)elements;
    return true;
}

static double draw_lowest(void)
{
    return 0;
}

static double draw_highest(void)
{
    return 1;
}

static bool check_fill(const struct problem *problem, const struct tree *node, size_t index,
                       const struct problem_case *within, struct error *err)
{
    const struct parameter *parameter = &problem->signature.parameters[index];
    const struct argument *argument = &within->arguments[index];
    double numbers[2];

    if (argument->fill.kind == FILL_POISON && parameter->is_const)
        return fail_in(err, problem, node,
                       "the input %s has no fill; give it one under buffers, such as "
                       "`uniform: [-1, 1]`",
                       parameter->name);

    if (argument->fill.kind != FILL_VALUES)
        return spec_fill_bounds(problem, within, index, draw_lowest, numbers, err) &&
               spec_fill_bounds(problem, within, index, draw_highest, numbers, err);

    if (argument->fill.node->count != argument->elements)
        return fail_in(err, problem, argument->fill.node,
                       "%s has %s elements in this case, but %zu values", parameter->name,
                       count_label(argument->elements).text, argument->fill.node->count);
    for (size_t i = 0; i < argument->elements; i++) {
        if (!spec_fill_value(problem, within, index, i, numbers, err))
            return false;
    }
    return true;
}

static bool parse_buffer(const struct problem *problem, const struct tree *node, size_t index,
                         struct problem_case *out, struct error *err)
{
    const char *name = problem->signature.parameters[index].name;
    const struct tree *buffer = tree_member(tree_member(problem->document, "buffers"), name);
    const struct tree *override = tree_member(node, name);
    struct fill *fill = &out->arguments[index].fill;

    if (!work_out_shape(problem, node, index, out, err) ||
        !spec_parse_fill(problem, buffer, fill, err))
        return false;

    if (override &&
        (!spec_require(problem, node, name, TREE_MAP, "{values: [1, 2, 3]}", err) ||
         !tree_check_keys(override, fill_keys, COUNT_OF(fill_keys), problem->file_name, err) ||
         !spec_parse_fill(problem, override, fill, err)))
        return false;
    return check_fill(problem, node, index, out, err);
}

static bool work_out_figures(const struct problem *problem, struct problem_case *out,
                             struct error *err)
{
    const struct {
        const char *section;
        const char *key;
        double *value;
    } figures[] = {
        {"tolerance", "atol", &out->atol},
        {"tolerance", "rtol", &out->rtol},
        {"work", "bytes", &out->bytes},
        {"work", "flops", &out->flops},
    };

    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const struct tree *section = tree_member(problem->document, figures[i].section);
        const struct tree *node = tree_member(section, figures[i].key);

        if (!node)
            continue;
        if (!spec_evaluate(problem, out, node, (struct expression_scope){0}, figures[i].value, err))
            return false;
        if (*figures[i].value < 0)
            return fail_in(err, problem, node, "%s is negative (%g) in the case \"%s\"", node->key,
                           *figures[i].value, out->name);
    }
    return true;
}

static bool check_requirements(const struct problem *problem, const struct tree *node,
                               const struct problem_case *one, struct error *err)
{
    const struct tree *unmet;

    return spec_find_unmet(problem, one, &unmet, err) &&
           (!unmet ||
            fail_in(err, problem, node ? node : unmet,
                    "these sizes break `%.80s`, which the problem requires", unmet->text));
}

bool spec_rework_case(const struct problem *problem, struct problem_case *changed,
                      struct error *err)
{
    const struct tree *buffers = tree_member(problem->document, "buffers");

    if (!check_requirements(problem, NULL, changed, err))
        return false;

    for (size_t i = 0; i < problem->signature.count; i++) {
        if (!problem->signature.parameters[i].is_pointer)
            continue;

        const struct tree *buffer = tree_member(buffers, problem->signature.parameters[i].name);

        changed->arguments[i].dimensions = 0;
        if (!work_out_shape(problem, buffer, i, changed, err) ||
            !check_fill(problem, buffer, i, changed, err))
            return false;
    }
    return work_out_figures(problem, changed, err);
}

/* The problem's own generator leaves alone a case whose values are written out. */
static bool choose_generator(struct problem *problem, const struct tree *node,
                             struct problem_case *out, struct error *err)
{
    const struct tree *named = label_of(problem, node, "generator");
    bool has_values = false;

    for (size_t i = 0; i < problem->signature.count; i++)
        has_values |= out->arguments[i].fill.kind == FILL_VALUES;
    if (!named && !has_values)
        named = tree_member(problem->document, "generator");
    return spec_parse_generator(problem, named, &out->generator, err);
}

/* `model` supplies what the case's keys do not. */
static bool parse_case(struct problem *problem, const struct tree *node,
                       const struct problem_case *model, struct error *err)
{
    const struct signature *signature = &problem->signature;

    if (problem->case_count == CASE_LIMIT)
        return fail_in(err, problem, node, "a problem has at most %d cases", CASE_LIMIT);

    struct problem_case *out = APPEND(problem->cases, problem->case_count);
    *out = *model;
    if (!check_case_keys(problem, node, out->ranked, err) || !parse_labels(problem, node, out, err))
        return false;

    for (size_t i = 0; i < signature->count; i++) {
        if (!signature->parameters[i].is_pointer && !parse_scalar(problem, node, i, out, err))
            return false;
    }
    if (!check_requirements(problem, node, out, err))
        return false;

    for (size_t i = 0; i < signature->count; i++) {
        if (signature->parameters[i].is_pointer && !parse_buffer(problem, node, i, out, err))
            return false;
    }
    return choose_generator(problem, node, out, err) && work_out_figures(problem, out, err);
}

bool cases_have_same_scalars(const struct problem_case *one, const struct problem_case *other)
{
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        if (one->arguments[i].scalar != other->arguments[i].scalar)
            return false;
    }
    return true;
}

uint64_t case_elements(const struct problem_case *of)
{
    uint64_t total = 0;

    for (size_t i = 0; i < PARAMETER_LIMIT; i++)
        total += of->arguments[i].elements;
    return total;
}

/* A device that `ranked` does not mention ranks on its largest case that is not hidden. */
static bool rank_largest_case(struct problem *problem, enum device_kind kind, struct error *err)
{
    const struct problem_case *largest = NULL;

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *candidate = &problem->cases[i];

        if (candidate->runs_on[kind] && !candidate->hidden &&
            (!largest || case_elements(candidate) >= case_elements(largest)))
            largest = candidate;
    }
    if (!largest)
        return fail_in(err, problem, tree_member(problem->document, "cases"),
                       "nothing runs on the %s to be ranked; add a size under `ranked`, or a case "
                       "without `device` and `hidden`",
                       device_keys[kind]);

    struct problem_case copy = *largest;
    copy.ranked = true;
    copy.example = false;
    copy.runs_on[DEVICE_GPU] = kind == DEVICE_GPU;
    copy.runs_on[DEVICE_CPU] = kind == DEVICE_CPU;
    *APPEND(problem->cases, problem->case_count) = copy;
    return true;
}

static bool parse_ranked(struct problem *problem, enum device_kind kind, struct error *err)
{
    const struct tree *ranked = tree_member(problem->document, "ranked");
    const struct tree *sizes = tree_member(ranked, device_keys[kind]);
    struct problem_case model = {.name = "ranked", .ranked = true};

    if (sizes && !spec_require(problem, ranked, sizes->key, TREE_LIST, "[{N: 1000000}]", err))
        return false;
    if (!sizes || sizes->count == 0)
        return rank_largest_case(problem, kind, err);

    model.runs_on[kind] = true;
    for (size_t i = 0; i < sizes->count; i++) {
        if (!parse_case(problem, sizes->children[i], &model, err))
            return false;
    }
    return true;
}

bool spec_parse_cases(struct problem *problem, struct error *err)
{
    const struct tree *root = problem->document;

    for (size_t i = 0; i < COUNT_OF(reserved_keys); i++) {
        if (signature_find(&problem->signature, reserved_keys[i]) >= 0)
            return fail_in(err, problem, tree_member(root, "signature"),
                           "cases use the key \"%s\"; give that parameter another name",
                           reserved_keys[i]);
    }

    if (!spec_require(problem, root, "cases", TREE_LIST, "[{N: 1}, {N: 1000}]", err) ||
        !spec_require(problem, root, "ranked", TREE_MAP, "{gpu: [{N: 1e7}], cpu: [{N: 1e5}]}",
                      err) ||
        !tree_check_keys(tree_member(root, "ranked"), device_keys, COUNT_OF(device_keys),
                         problem->file_name, err))
        return false;

    const struct tree *cases = tree_member(root, "cases");
    if (cases->count == 0)
        return fail_in(err, problem, cases, "there are no cases; add one, such as {N: 1000}");

    for (size_t i = 0; i < cases->count; i++) {
        struct problem_case model = {.runs_on = {true, true}};

        snprintf(model.name, sizeof model.name, "case %zu", i + 1);
        if (!parse_case(problem, cases->children[i], &model, err))
            return false;
    }
    return parse_ranked(problem, DEVICE_GPU, err) && parse_ranked(problem, DEVICE_CPU, err);
}

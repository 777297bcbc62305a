/* Reads all of a problem file but its cases. */
#include "runner/problem/spec.h"

#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_TIME_LIMIT 10.0
#define LONGEST_TIME_LIMIT 600.0

static const char *const top_keys[] = {
    "title",     "difficulty", "tags",       "statement", "signature", "reference", "buffers",
    "tolerance", "work",       "time_limit", "cases",     "ranked",    "par",       "sibling",
    "generator", "checker",    "precision",  "requires",  "draft",
};

static const char *const buffer_keys[] = {"shape", "uniform", "normal", "constant", "values"};
static const char *const tolerance_keys[] = {"atol", "rtol"};
static const char *const work_keys[] = {"bytes", "flops"};

static const struct {
    const char *key;
    enum fill_kind kind;
    enum tree_kind form;
    size_t count; /* 0 for any */
    const char *example;
} fills[] = {
    {"uniform", FILL_UNIFORM, TREE_LIST, 2, "[lowest, highest]"},
    {"normal", FILL_NORMAL, TREE_LIST, 2, "[mean, deviation]"},
    {"constant", FILL_CONSTANT, TREE_SCALAR, 0, "0"},
    {"values", FILL_VALUES, TREE_LIST, 0, "[1, 2, 3]"},
};

bool spec_require(const struct problem *problem, const struct tree *map, const char *key,
                  enum tree_kind kind, const char *example, struct error *err)
{
    static const char *const forms[] = {"one value", "a list", "a map"};
    const struct tree *member = tree_member(map, key);

    if (!member)
        return fail_in(err, problem, map, "\"%s\" is missing; add `%s: %s`", key, key, example);
    if (member->kind != kind || (kind == TREE_SCALAR && member->text[0] == '\0'))
        return fail_in(err, problem, member, "\"%s\" must be %s, as in `%s: %s`", key, forms[kind],
                       key, example);
    return true;
}

static bool check_optional(const struct problem *problem, const char *key, enum tree_kind kind,
                           const char *example, struct error *err)
{
    return !tree_member(problem->document, key) ||
           spec_require(problem, problem->document, key, kind, example, err);
}

bool spec_evaluate(const struct problem *problem, const struct problem_case *within,
                   const struct tree *node, struct expression_scope rules, double *out,
                   struct error *err)
{
    const char *names[PARAMETER_LIMIT];
    double values[PARAMETER_LIMIT];

    if (node->kind != TREE_SCALAR)
        return fail_in(err, problem, node,
                       "expected a number or an expression, not a list or a map");

    rules.names = names;
    rules.values = values;
    for (size_t i = 0; within && i < problem->signature.count; i++) {
        if (!problem->signature.parameters[i].is_pointer) {
            names[rules.count] = problem->signature.parameters[i].name;
            values[rules.count++] = within->arguments[i].scalar;
        }
    }

    if (!expression_evaluate(node->text, &rules, out, err))
        return fail_in(err, problem, node, "in `%.80s`: %s", node->text, err->message);
    return true;
}

static int open_brackets(const char *text)
{
    int open = 0;

    for (; *text; text++)
        open += (*text == '(') - (*text == ')');
    return open;
}

/* Inside [...] and {...}, YAML cuts `min(a, b)` at the comma. This joins the pieces again, which
 * in a map have become keys without values. */
static void rejoin_calls(struct tree *node)
{
    size_t kept = 0;

    for (size_t i = 0; i < node->count; i++) {
        struct tree *child = node->children[i];
        struct tree *last = kept ? node->children[kept - 1] : NULL;
        bool is_piece = child->kind == TREE_SCALAR && (!child->key || child->text[0] == '\0');

        if (is_piece && last && last->text && strlen(last->text) < 1024 &&
            open_brackets(last->text) > 0) {
            char *joined = xformat("%s, %s", last->text, child->key ? child->key : child->text);

            free(last->text);
            last->text = joined;
            tree_free(child);
        } else {
            rejoin_calls(child);
            node->children[kept++] = child;
        }
    }
    node->count = kept;
}

/* A matrix's values may be written row by row, as [[1, 2], [3, 4]]. */
static void flatten_values(struct tree *node, bool is_within_values)
{
    bool is_values = node->kind == TREE_LIST &&
                     (is_within_values || (node->key && string_equal(node->key, "values")));
    struct tree flat = {0};

    for (size_t i = 0; i < node->count; i++)
        flatten_values(node->children[i], is_values);
    if (!is_values)
        return;

    for (size_t i = 0; i < node->count; i++) {
        struct tree *item = node->children[i];
        bool is_row = item->kind == TREE_LIST;

        for (size_t j = 0; j < (is_row ? item->count : 1); j++)
            *APPEND(flat.children, flat.count) = is_row ? item->children[j] : item;
        if (is_row) {
            item->count = 0;
            tree_free(item);
        }
    }
    free(node->children);
    node->children = flat.children;
    node->count = flat.count;
}

bool spec_parse_fill(const struct problem *problem, const struct tree *map, struct fill *fill,
                     struct error *err)
{
    const struct tree *found = NULL;

    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        const struct tree *node = tree_member(map, fills[i].key);

        if (!node)
            continue;
        if (found)
            return fail_in(err, problem, node, "%s has two fills, %s and %s; keep one", map->key,
                           found->key, node->key);
        if (!spec_require(problem, map, fills[i].key, fills[i].form, fills[i].example, err))
            return false;
        if (fills[i].count && node->count != fills[i].count)
            return fail_in(err, problem, node, "%s takes two numbers: %s", node->key,
                           fills[i].example);

        found = node;
        *fill = (struct fill){fills[i].kind, node};
    }
    return true;
}

static bool check_fits(const struct problem *problem, size_t index, const struct tree *node,
                       double number, struct error *err)
{
    const struct parameter *parameter = &problem->signature.parameters[index];

    if (!element_can_hold(parameter->type, number))
        return fail_in(err, problem, node, "%s has elements of type %s, which cannot hold %.17g",
                       parameter->name, parameter->type_name, number);
    return true;
}

bool spec_fill_bounds(const struct problem *problem, const struct problem_case *within,
                      size_t parameter, double (*draw)(void), double bounds[2], struct error *err)
{
    const struct fill *fill = &within->arguments[parameter].fill;
    bool is_integer = !element_is_float(problem->signature.parameters[parameter].type);

    bounds[0] = bounds[1] = 0;
    if (fill->kind == FILL_POISON || fill->kind == FILL_VALUES)
        return true;

    for (size_t i = 0; i < (fill->kind == FILL_CONSTANT ? 1 : 2); i++) {
        const struct tree *node =
            fill->kind == FILL_CONSTANT ? fill->node : fill->node->children[i];

        if (!spec_evaluate(problem, within, node, (struct expression_scope){.draw = draw},
                           &bounds[i], err))
            return false;
        if (is_integer && fill->kind != FILL_NORMAL)
            bounds[i] = floor(bounds[i]);
        if (fill->kind != FILL_NORMAL && !check_fits(problem, parameter, node, bounds[i], err))
            return false;
    }

    if (fill->kind == FILL_UNIFORM && bounds[0] > bounds[1])
        return fail_in(err, problem, fill->node, "the lowest bound, %g, is above the highest, %g",
                       bounds[0], bounds[1]);
    if (fill->kind == FILL_NORMAL && bounds[1] < 0)
        return fail_in(err, problem, fill->node, "the deviation, %g, is negative", bounds[1]);
    return true;
}

/* NaN and the infinities, in YAML's spelling or C's. */
static bool read_non_finite(const char *text, double *out)
{
    double sign = text[0] == '-' ? -1 : 1;

    text += text[0] == '-' || text[0] == '+';
    text += text[0] == '.';
    *out = strcasecmp(text, "nan") == 0 ? NAN : sign * INFINITY;
    return strcasecmp(text, "nan") == 0 || strcasecmp(text, "inf") == 0;
}

bool spec_fill_value(const struct problem *problem, const struct problem_case *within,
                     size_t parameter, size_t index, double *out, struct error *err)
{
    const struct tree *node = within->arguments[parameter].fill.node->children[index];

    if (!(node->text && read_non_finite(node->text, out)) &&
        !spec_evaluate(problem, within, node, (struct expression_scope){0}, out, err))
        return false;
    return check_fits(problem, parameter, node, *out, err);
}

static bool parse_description(struct problem *problem, struct error *err)
{
    const struct tree *root = problem->document;

    if (!spec_require(problem, root, "title", TREE_SCALAR, "Scale rows", err) ||
        !spec_require(problem, root, "statement", TREE_SCALAR, "What to compute.", err) ||
        !check_optional(problem, "difficulty", TREE_SCALAR, "easy", err) ||
        !check_optional(problem, "reference", TREE_SCALAR, "scale-rows.cu", err) ||
        !check_optional(problem, "par", TREE_SCALAR, "scale-rows-tuned.cu", err) ||
        !check_optional(problem, "sibling", TREE_SCALAR, "matmul-mnk", err) ||
        !check_optional(problem, "requires", TREE_LIST, "[k <= N]", err) ||
        !spec_parse_flag(problem, tree_member(root, "draft"), &problem->is_draft, err) ||
        !check_optional(problem, "tags", TREE_LIST, "[elementwise]", err))
        return false;

    const struct tree *tags = tree_member(root, "tags");
    for (size_t i = 0; tags && i < tags->count; i++) {
        if (tags->children[i]->kind != TREE_SCALAR)
            return fail_in(err, problem, tags->children[i], "each tag must be a word");
    }

    const struct tree *difficulty = tree_member(root, "difficulty");
    problem->difficulty = difficulty ? difficulty->text : NULL;
    problem->title = tree_member(root, "title")->text;
    problem->statement = tree_member(root, "statement")->text;
    return true;
}

static bool parse_signature(struct problem *problem, struct error *err)
{
    if (!spec_require(problem, problem->document, "signature", TREE_SCALAR,
                      "void solve(const float* input, float* output, int N)", err))
        return false;

    const struct tree *node = tree_member(problem->document, "signature");
    if (!signature_parse(node->text, &problem->signature, err))
        return fail_in(err, problem, node, "in the signature: %s", err->message);

    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct parameter *parameter = &problem->signature.parameters[i];

        if (parameter->is_pointer && !parameter->is_const)
            return true;
    }
    return fail_in(err, problem, node, "solve has no output: it needs a pointer that is not const");
}

static bool check_buffers(const struct problem *problem, struct error *err)
{
    const char *names[PARAMETER_LIMIT];
    size_t count = 0;

    if (!spec_require(problem, problem->document, "buffers", TREE_MAP, "{output: {shape: [N]}}",
                      err))
        return false;

    for (size_t i = 0; i < problem->signature.count; i++) {
        if (problem->signature.parameters[i].is_pointer)
            names[count++] = problem->signature.parameters[i].name;
    }

    const struct tree *buffers = tree_member(problem->document, "buffers");
    if (!tree_check_keys(buffers, names, count, problem->file_name, err))
        return false;

    for (size_t i = 0; i < count; i++) {
        const struct tree *buffer = tree_member(buffers, names[i]);

        if (!spec_require(problem, buffers, names[i], TREE_MAP, "{shape: [N]}", err) ||
            !tree_check_keys(buffer, buffer_keys, COUNT_OF(buffer_keys), problem->file_name, err) ||
            !spec_require(problem, buffer, "shape", TREE_LIST, "[N]", err))
            return false;
        if (tree_member(buffer, "shape")->count > DIMENSION_LIMIT)
            return fail_in(err, problem, buffer, "%s has more than %d dimensions", names[i],
                           DIMENSION_LIMIT);
    }
    return true;
}

static bool check_tolerance(const struct problem *problem, struct error *err)
{
    const struct tree *root = problem->document;
    const struct tree *tolerance = tree_member(root, "tolerance");
    const struct tree *precision = tree_member(root, "precision");

    if (precision && !(precision->text && string_equal(precision->text, "half")))
        return fail_in(err, problem, precision,
                       "write `precision: half` if half precision is good enough, or leave it out");
    if (!tolerance && problem->routines.names[ROUTINE_CHECKER])
        return true;
    return spec_require(problem, root, "tolerance", TREE_MAP, "{atol: 0, rtol: 1e-6}", err) &&
           tree_check_keys(tolerance, tolerance_keys, COUNT_OF(tolerance_keys), problem->file_name,
                           err);
}

static bool parse_limits(struct problem *problem, struct error *err)
{
    const struct tree *root = problem->document;
    const struct tree *work = tree_member(root, "work");
    const struct tree *time_limit = tree_member(root, "time_limit");

    if (!check_optional(problem, "work", TREE_MAP, "{bytes: 8 * N, flops: N}", err) ||
        (work && !tree_check_keys(work, work_keys, COUNT_OF(work_keys), problem->file_name, err)))
        return false;

    problem->time_limit = DEFAULT_TIME_LIMIT;
    if (!time_limit)
        return true;
    if (!spec_evaluate(problem, NULL, time_limit, (struct expression_scope){0},
                       &problem->time_limit, err))
        return false;
    if (problem->time_limit <= 0 || problem->time_limit > LONGEST_TIME_LIMIT)
        return fail_in(err, problem, time_limit, "time_limit is in seconds, above 0 and at most %g",
                       LONGEST_TIME_LIMIT);
    return true;
}

bool spec_parse(struct problem *problem, struct error *err)
{
    if (!tree_parse(problem->yaml, problem->file_name, &problem->document, err))
        return false;

    struct tree *root = problem->document;
    if (root->kind != TREE_MAP)
        return fail_in(err, problem, root,
                       "a problem is a map of keys, such as `title: Scale rows`");

    for (size_t i = 0; i < root->count; i++) {
        if (!string_equal(root->children[i]->key, "tags"))
            rejoin_calls(root->children[i]);
    }
    flatten_values(root, false);

    return tree_check_keys(root, top_keys, COUNT_OF(top_keys), problem->file_name, err) &&
           parse_description(problem, err) && parse_signature(problem, err) &&
           check_buffers(problem, err) && spec_parse_checker(problem, err) &&
           check_tolerance(problem, err) && parse_limits(problem, err) &&
           spec_parse_cases(problem, err);
}

/* The `requires` key: what a problem's scalars must satisfy, as in `k <= N`. */
#include "runner/problem/spec.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const struct relation {
    const char *sign;
    bool if_less;
    bool if_equal;
    bool if_greater;
} relations[] = {
    {"<=", true, true, false}, {">=", false, true, true}, {"==", false, true, false},
    {"!=", true, false, true}, {"<", true, false, false}, {">", false, false, true},
};

/* The first in the text, and where it is; or NULL. A shift is not one. */
static const struct relation *find_relation(const char *text, size_t *at)
{
    for (*at = 0; text[*at]; *at += string_starts_with(text + *at, "<<") ? 2 : 1) {
        for (size_t i = 0; i < COUNT_OF(relations); i++) {
            if (string_starts_with(text + *at, relations[i].sign) &&
                !string_starts_with(text + *at, "<<"))
                return &relations[i];
        }
    }
    return NULL;
}

static bool evaluate(const struct problem *problem, const struct problem_case *within,
                     const struct tree *node, bool *holds, struct error *err)
{
    size_t at;
    const struct relation *relation = node->text ? find_relation(node->text, &at) : NULL;

    if (!relation)
        return fail_in(err, problem, node,
                       "each of `requires` compares two expressions, as in `k <= N`");

    AUTO_FREE char *left_text = xstrndup(node->text, at);
    struct tree left_node = {TREE_SCALAR, .line = node->line, .text = left_text};
    struct tree right_node = left_node;
    double left;
    double right;

    right_node.text = node->text + at + strlen(relation->sign);
    if (!spec_evaluate(problem, within, &left_node, (struct expression_scope){0}, &left, err) ||
        !spec_evaluate(problem, within, &right_node, (struct expression_scope){0}, &right, err))
        return false;

    *holds = left < right   ? relation->if_less
             : left > right ? relation->if_greater
                            : relation->if_equal;
    return true;
}

bool spec_find_unmet(const struct problem *problem, const struct problem_case *within,
                     const struct tree **out, struct error *err)
{
    const struct tree *list = tree_member(problem->document, "requires");

    *out = NULL;
    for (size_t i = 0; list && i < list->count && !*out; i++) {
        bool holds;

        if (!evaluate(problem, within, list->children[i], &holds, err))
            return false;
        *out = holds ? NULL : list->children[i];
    }
    return true;
}

/* A problem's version: a hash of all that can change a verdict or a score, and of nothing else. */
#include "runner/problem/spec.h"

#include "base/memory.h"
#include "base/text.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

/* These only describe a problem or a case. A reference counts by its text, not its path. */
static const char *const problem_labels[] = {
    "title", "difficulty", "tags",      "statement", "reference", "par",
    "work",  "sibling",    "precision", "requires",  "draft",     NULL,
};
static const char *const case_labels[] = {"name", "example", NULL};

/* With its NUL, so that no two lists of strings run together in the same way. */
static void add_string(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string) + 1);
}

static int by_key(const void *left, const void *right)
{
    return strcmp((*(struct tree *const *)left)->key, (*(struct tree *const *)right)->key);
}

static void add_node(struct text *text, const struct tree *node, const char *const *labels)
{
    if (node->kind == TREE_SCALAR) {
        text_add_char(text, '=');
        add_string(text, node->text);
        return;
    }

    AUTO_FREE struct tree **children =
        g_memdup2(node->children, node->count * sizeof(struct tree *));
    if (node->kind == TREE_MAP && node->count > 0)
        qsort(children, node->count, sizeof(struct tree *), by_key);

    text_add_char(text, '[');
    for (size_t i = 0; i < node->count; i++) {
        const char *key = children[i]->key;

        if (node->kind == TREE_LIST) {
            add_node(text, children[i], labels);
        } else if (!labels || !g_strv_contains(labels, key)) {
            add_string(text, key);
            add_node(text, children[i], string_equal(key, "cases") ? case_labels : NULL);
        }
    }
    text_add_char(text, ']');
}

void spec_set_version(struct problem *problem)
{
    unsigned char hash[crypto_generichash_BYTES];
    AUTO_TEXT struct text text = {0};

    add_string(&text, problem->reference);
    add_node(&text, problem->document, problem_labels);
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text.data, text.length, NULL, 0);
    sodium_bin2hex(problem->version, sizeof problem->version, hash, VERSION_LENGTH / 2);
}

/* A YAML document as a tree of strings that remember their lines. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum tree_kind {
    TREE_SCALAR,
    TREE_LIST,
    TREE_MAP,
};

struct tree {
    enum tree_kind kind;
    size_t number; /* its own in the document, and the same each time that is parsed */
    size_t line;   /* of its key, for a member of a map */
    char *key;     /* for a member of a map */
    char *text;    /* for a scalar */
    size_t count;  /* of items or members */
    struct tree **children;
};

/* Refuses duplicate keys, deep nesting, alias bombs and a second document. An error starts with
 * "FILE_NAME:LINE: ". An empty document is an empty map. `<<: *anchor` supplies the keys that a map
 * lacks, and a non-breaking space is an ordinary one. */
bool tree_parse(const char *text, const char *file_name, struct tree **out, struct error *err);
void tree_free(struct tree *tree);

/* NULL if `map` is NULL or has no such member. */
const struct tree *tree_member(const struct tree *map, const char *key);

/* The node with that number at or below `root`, or NULL. */
const struct tree *tree_find(const struct tree *root, size_t number);

/* For `return fail_at(err, file_name, node, ...)`: an input error at the node's line. */
#define fail_at(err, file_name, node, format, ...) \
    fail_input(err, "%s:%zu: " format, file_name, (node)->line, ##__VA_ARGS__)

/* Fails, with the nearest or all of `keys`, if the map has a key that is not among them. */
bool tree_check_keys(const struct tree *map, const char *const *keys, size_t count,
                     const char *file_name, struct error *err);

#include "base/yaml_tree.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/yaml_advice.h"

#include <ctype.h>
#include <string.h>

#define DEPTH_LIMIT 16
#define MEMBER_LIMIT 256
#define ANCHOR_LIMIT 256
#define MERGE_KEY "<<"
#define SIZE_LIMIT (32 * MIB) /* of the tree, with its aliases written out */

struct anchor {
    char *name;
    const struct tree *node;
};

struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    const char *text;
    const char *file_name;
    struct anchor anchors[ANCHOR_LIMIT];
    size_t anchor_count;
    size_t size;
    yaml_mark_t number_end; /* of the last bare value, if it ended in a digit */
    struct error *err;
};

#define fail_here(reader, format, ...)                                \
    fail_input((reader)->err, "%s:%zu: " format, (reader)->file_name, \
               (reader)->event.start_mark.line + 1, ##__VA_ARGS__)

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) ||
           yaml_advise(&reader->parser, reader->text, reader->file_name, reader->err);
}

/* Inside brackets, the comma of 1,024 ends a value. What follows it gives that away if it is a key,
 * or starts with a needless 0. */
static bool check_not_split(struct reader *reader, bool is_key)
{
    const yaml_event_t *event = &reader->event;
    const char *value = (const char *)event->data.scalar.value;
    size_t length = strlen(value);
    bool follows_number = reader->number_end.column > 0 &&
                          event->start_mark.line == reader->number_end.line &&
                          event->start_mark.column == reader->number_end.column + 1;

    if (follows_number && isdigit((unsigned char)value[0]) &&
        (is_key || (value[0] == '0' && strspn(value, "0123456789") == 3)))
        return fail_here(reader,
                         "the comma before %.20s ends the value; write a number as 1_000, or with "
                         "a decimal point as 0.25",
                         value);

    bool ends_number = length > 0 && isdigit((unsigned char)value[length - 1]) &&
                       event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    reader->number_end = ends_number && !is_key ? event->end_mark : (yaml_mark_t){0};
    return true;
}

static struct tree *add_child(struct tree *parent)
{
    parent->children = xgrow(parent->children, parent->count, sizeof *parent->children);
    parent->children[parent->count] = xcalloc(1, sizeof(struct tree));
    return parent->children[parent->count++];
}

static bool charge(struct reader *reader, const struct tree *node, int depth)
{
    reader->size +=
        sizeof *node + (node->text ? strlen(node->text) : 0) + (node->key ? strlen(node->key) : 0);
    if (reader->size > SIZE_LIMIT)
        return fail_here(reader,
                         "the document is too large once its aliases are written out; use fewer");
    if (depth > DEPTH_LIMIT)
        return fail_here(reader, "the document nests deeper than %d levels; flatten it",
                         DEPTH_LIMIT);
    return true;
}

static bool copy_node(struct reader *reader, const struct tree *from, struct tree *to, int depth)
{
    to->kind = from->kind;
    to->text = from->text ? xstrdup(from->text) : NULL;
    if (!charge(reader, to, depth))
        return false;

    for (size_t i = 0; i < from->count; i++) {
        const struct tree *original = from->children[i];
        struct tree *child = add_child(to);

        child->line = original->line;
        child->key = original->key ? xstrdup(original->key) : NULL;
        if (!copy_node(reader, original, child, depth + 1))
            return false;
    }
    return true;
}

static bool read_alias(struct reader *reader, struct tree *node, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;

    /* An anchor is listed only once its node is whole, so an alias cannot make a cycle. */
    for (size_t i = reader->anchor_count; i-- > 0;) {
        if (string_equal(reader->anchors[i].name, name))
            return copy_node(reader, reader->anchors[i].node, node, depth);
    }
    return fail_here(
        reader,
        "*%.64s names no anchor that ends before it. If it is part of a product, remove "
        "the comma or line break before it; if it is text, put it in 'single quotes'",
        name);
}

static bool read_node(struct reader *reader, struct tree *node, int depth);

static bool read_member(struct reader *reader, struct tree *map, int depth)
{
    if (reader->event.type != YAML_SCALAR_EVENT)
        return fail_here(reader, "a key must be a plain word; look for a doubled or stray bracket");
    if (!check_not_split(reader, true))
        return false;
    if (map->count == MEMBER_LIMIT)
        return fail_here(reader, "a map has more than %d keys", MEMBER_LIMIT);

    const char *key = (const char *)reader->event.data.scalar.value;
    const struct tree *earlier = tree_member(map, key);
    if (earlier)
        return fail_here(reader, "\"%.64s\" is already given on line %zu; remove one of them", key,
                         earlier->line);

    struct tree *member = add_child(map);
    member->key = xstrdup(key);
    member->line = reader->event.start_mark.line + 1;
    return advance(reader) && read_node(reader, member, depth);
}

/* Replaces `<<: *anchor` with the anchor's members, but for those that the map has itself. */
static bool merge_members(struct reader *reader, struct tree *map)
{
    size_t at = 0;

    while (at < map->count && !string_equal(map->children[at]->key, MERGE_KEY))
        at++;
    if (at == map->count)
        return true;

    struct tree *merged = map->children[at];
    if (merged->kind != TREE_MAP)
        return fail_at(reader->err, reader->file_name, merged,
                       "<< takes one map, as in `<<: *name` for a map marked &name");

    memmove(map->children + at, map->children + at + 1,
            (--map->count - at) * sizeof *map->children);
    for (size_t i = 0; i < merged->count; i++) {
        if (tree_member(map, merged->children[i]->key))
            continue;
        *add_child(map) = *merged->children[i];
        *merged->children[i] = (struct tree){0};
    }
    tree_free(merged);
    return true;
}

static bool read_children(struct reader *reader, struct tree *node, int depth)
{
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;

        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT)
            return node->kind == TREE_LIST || merge_members(reader, node);
        if (node->kind == TREE_MAP ? !read_member(reader, node, depth)
                                   : !read_node(reader, add_child(node), depth))
            return false;
    }
    return false;
}

/* Reads the node that starts at the current event, and stops at its last. */
static bool read_node(struct reader *reader, struct tree *node, int depth)
{
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *label;

    if (node->line == 0)
        node->line = event->start_mark.line + 1;

    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, depth);

    if (event->type == YAML_SCALAR_EVENT) {
        const char *advice = yaml_advise_on_scalar(event);

        if (advice)
            return fail_here(reader, "%s", advice);
        if (!check_not_split(reader, false))
            return false;
        node->text = xstrdup((const char *)event->data.scalar.value);
        label = event->data.scalar.anchor;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        node->kind = TREE_LIST;
        label = event->data.sequence_start.anchor;
    } else {
        node->kind = TREE_MAP;
        label = event->data.mapping_start.anchor;
    }

    AUTO_FREE char *anchor = label ? xstrdup((const char *)label) : NULL;
    if (!charge(reader, node, depth))
        return false;
    if (node->kind != TREE_SCALAR && !read_children(reader, node, depth + 1))
        return false;

    if (anchor && reader->anchor_count == ANCHOR_LIMIT)
        return fail_here(reader, "the document has more than %d anchors", ANCHOR_LIMIT);
    if (anchor)
        reader->anchors[reader->anchor_count++] = (struct anchor){xstrdup(anchor), node};
    return true;
}

/* Steps over the marks between documents, to a node or the end of the text. */
static bool advance_to_content(struct reader *reader)
{
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;

        if (type != YAML_STREAM_START_EVENT && type != YAML_DOCUMENT_START_EVENT &&
            type != YAML_DOCUMENT_END_EVENT)
            return true;
    }
    return false;
}

static bool read_document(struct reader *reader, struct tree *root)
{
    if (!advance_to_content(reader))
        return false;

    if (reader->event.type == YAML_STREAM_END_EVENT) {
        *root = (struct tree){.kind = TREE_MAP, .line = 1};
        return true;
    }
    if (!read_node(reader, root, 0) || !advance_to_content(reader))
        return false;

    /* A closing "---" starts an empty document. */
    while (reader->event.type == YAML_SCALAR_EVENT && reader->event.data.scalar.length == 0) {
        if (!advance_to_content(reader))
            return false;
    }
    if (reader->event.type != YAML_STREAM_END_EVENT)
        return fail_here(
            reader, "a second document starts here; a file holds one, so remove the --- above");
    return true;
}

/* Returns the first number that is still free. */
static size_t number_nodes(struct tree *node, size_t next)
{
    node->number = next++;
    for (size_t i = 0; i < node->count; i++)
        next = number_nodes(node->children[i], next);
    return next;
}

const struct tree *tree_find(const struct tree *root, size_t number)
{
    const struct tree *found = root->number == number ? root : NULL;

    for (size_t i = 0; i < root->count && !found; i++)
        found = tree_find(root->children[i], number);
    return found;
}

bool tree_parse(const char *text, const char *file_name, struct tree **out, struct error *err)
{
    /* Text that was copied from a web page has them, and nothing shows it. */
    AUTO_FREE char *spaced = string_replace(text, "\u00a0", " ");
    struct reader reader = {.text = spaced, .file_name = file_name, .err = err};

    if (!yaml_parser_initialize(&reader.parser))
        return fail_system(err, "cannot start the YAML parser");
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)spaced, strlen(spaced));

    struct tree *root = xcalloc(1, sizeof *root);
    bool whole = read_document(&reader, root);

    for (size_t i = 0; i < reader.anchor_count; i++)
        free(reader.anchors[i].name);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);

    if (!whole) {
        tree_free(root);
        return false;
    }

    number_nodes(root, 0);
    *out = root;
    return true;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;

    for (size_t i = 0; i < tree->count; i++)
        tree_free(tree->children[i]);
    free(tree->children);
    free(tree->key);
    free(tree->text);
    free(tree);
}

const struct tree *tree_member(const struct tree *map, const char *key)
{
    for (size_t i = 0; map && map->kind == TREE_MAP && i < map->count; i++) {
        if (string_equal(map->children[i]->key, key))
            return map->children[i];
    }
    return NULL;
}

static bool fail_unknown_key(const struct tree *member, const char *const *keys, size_t count,
                             const char *file_name, struct error *err)
{
    const char *closest = string_closest(member->key, keys, count);
    AUTO_FREE char *all = string_join(keys, count, ", ");
    bool has_no_value = member->text && member->text[0] == '\0';
    int word_length = (int)strcspn(member->key, ":=");

    if (has_no_value && member->key[word_length])
        return fail_at(err, file_name, member,
                       "in \"%.64s\", the key needs a colon and a space after it: `%.*s: ...`",
                       member->key, word_length, member->key);
    if (closest)
        return fail_at(err, file_name, member, "unknown key \"%.64s\"; did you mean \"%s\"?",
                       member->key, closest);

    return fail_at(
        err, file_name, member, "unknown key \"%.64s\"; the keys here are %s%s", member->key, all,
        has_no_value ? ". If a comma cut it from a value, put that in 'single quotes'" : "");
}

bool tree_check_keys(const struct tree *map, const char *const *keys, size_t count,
                     const char *file_name, struct error *err)
{
    for (size_t i = 0; i < map->count; i++) {
        size_t known = 0;

        while (known < count && !string_equal(keys[known], map->children[i]->key))
            known++;
        if (known == count)
            return fail_unknown_key(map->children[i], keys, count, file_name, err);
    }
    return true;
}

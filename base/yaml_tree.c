#include "base/yaml_tree.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <yaml.h>

#define DEPTH_LIMIT 16
#define MEMBER_LIMIT 256
#define ANCHOR_LIMIT 256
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
    struct error *err;
};

#define fail_here(reader, format, ...)                                \
    fail_input((reader)->err, "%s:%zu: " format, (reader)->file_name, \
               (reader)->event.start_mark.line + 1, ##__VA_ARGS__)

static const char *start_of_line(const char *text, size_t line)
{
    for (; line > 0 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    return text;
}

static size_t lines_before(const char *text, size_t offset)
{
    size_t lines = 0;

    for (size_t at = 0; at < offset && text[at]; at++)
        lines += text[at] == '\n';
    return lines;
}

static bool fail_parsing(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    size_t line = parser->error == YAML_READER_ERROR
                      ? lines_before(reader->text, parser->problem_offset)
                      : parser->problem_mark.line;

    const char *start = start_of_line(reader->text, line);
    if (start[strspn(start, " ")] == '\t')
        return fail_input(reader->err, "%s:%zu: this line is indented with a tab; use spaces",
                          reader->file_name, line + 1);

    if (string_starts_with(start, "```"))
        return fail_input(reader->err, "%s:%zu: this line is a Markdown fence; remove it",
                          reader->file_name, line + 1);

    /* After a colon it hides the key, and the parser trips only on the next line. */
    const char *pasted = strstr(reader->text, ":\u00a0");
    if (pasted && pasted < start + strcspn(start, "\n"))
        return fail_input(
            reader->err, "%s:%zu: a non-breaking space follows a colon; type an ordinary one",
            reader->file_name, lines_before(reader->text, (size_t)(pasted - reader->text)) + 1);

    error_set(reader->err, ERROR_INPUT, "%s:%zu: this is not valid YAML: %s", reader->file_name,
              line + 1, parser->problem ? parser->problem : "it cannot be read");
    if (parser->context)
        error_set(reader->err, ERROR_INPUT, "%s, %s that starts on line %zu", reader->err->message,
                  parser->context, parser->context_mark.line + 1);
    return false;
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_parsing(reader);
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
        return fail_here(reader, "the document is too large once its aliases are written out");
    if (depth > DEPTH_LIMIT)
        return fail_here(reader, "the document nests deeper than %d levels", DEPTH_LIMIT);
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
    return fail_here(reader, "*%s names no anchor that ends before it", name);
}

static bool read_node(struct reader *reader, struct tree *node, int depth);

static bool read_member(struct reader *reader, struct tree *map, int depth)
{
    if (reader->event.type != YAML_SCALAR_EVENT)
        return fail_here(reader, "a key must be a plain word");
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

static bool read_children(struct reader *reader, struct tree *node, int depth)
{
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;

        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT)
            return true;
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
        return fail_here(reader, "a second document starts here; a file holds one");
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
    struct reader reader = {.text = text, .file_name = file_name, .err = err};

    if (!yaml_parser_initialize(&reader.parser))
        return fail_system(err, "cannot start the YAML parser");
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));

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

bool tree_check_keys(const struct tree *map, const char *const *keys, size_t count,
                     const char *file_name, struct error *err)
{
    for (size_t i = 0; i < map->count; i++) {
        const struct tree *member = map->children[i];
        const char *closest = string_closest(member->key, keys, count);
        size_t known = 0;

        while (known < count && !string_equal(keys[known], member->key))
            known++;
        if (known < count)
            continue;

        if (closest)
            return fail_at(err, file_name, member, "unknown key \"%.64s\"; did you mean \"%s\"?",
                           member->key, closest);

        AUTO_FREE char *all = string_join(keys, count, ", ");
        return fail_at(err, file_name, member, "unknown key \"%.64s\"; the keys here are %s",
                       member->key, all);
    }
    return true;
}

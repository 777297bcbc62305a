#include "server/http/template.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAME_LIMIT 64

struct tag {
    char kind; /* the sign before the name, or 0 */
    char name[NAME_LIMIT];
};

struct scope {
    const cJSON *value;
    const struct scope *outer;
};

struct renderer {
    const struct embedded_file *files;
    struct text *out;
    struct error *err;
};

static const char *const entities[] = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
};

static bool render_file(const struct renderer *renderer, const char *name,
                        const struct scope *scope);
static bool render_block(const struct renderer *renderer, const char **cursor,
                         const struct scope *scope, const char *section);

static const cJSON *look_up(const struct scope *scope, const char *name)
{
    char parts[NAME_LIMIT];
    char *rest = parts;
    const cJSON *value = NULL;

    if (string_equal(name, "."))
        return scope->value;

    snprintf(parts, sizeof parts, "%s", name);
    for (const char *first = strsep(&rest, "."); scope && !value; scope = scope->outer)
        value = json_member(scope->value, first);
    while (rest)
        value = json_member(value, strsep(&rest, "."));
    return value;
}

static bool is_true(const cJSON *value)
{
    if (!value)
        return false;
    if (cJSON_IsString(value))
        return value->valuestring[0] != '\0';
    if (cJSON_IsNumber(value))
        return value->valuedouble != 0;
    if (cJSON_IsArray(value))
        return value->child != NULL;
    return !cJSON_IsNull(value) && !cJSON_IsFalse(value);
}

static void add_escaped(struct text *out, const char *string, bool for_url)
{
    for (const unsigned char *next = (const unsigned char *)string; *next; next++) {
        if (for_url && !isalnum(*next) && !strchr("-._~", *next))
            text_format(out, "%%%02X", *next);
        else if (*next < COUNT_OF(entities) && entities[*next])
            text_add(out, entities[*next]);
        else
            text_add_char(out, (char)*next);
    }
}

static void add_value(struct text *out, const cJSON *value, bool for_url)
{
    if (!value)
        return;

    if (cJSON_IsString(value))
        add_escaped(out, value->valuestring, for_url);
    else if (cJSON_IsNumber(value))
        text_format(out, "%.15g", value->valuedouble);
    else if (cJSON_IsRaw(value))
        text_add(out, value->valuestring);
}

/* tag = "{{" [ "#" | "?" | "^" | "/" | ">" | "%" ] name "}}" */
static bool read_tag(const char **cursor, struct tag *tag, struct error *err)
{
    const char *start = *cursor + strlen("{{");
    const char *end = strstr(start, "}}");

    if (!end || end == start || end - start >= NAME_LIMIT)
        return fail_system(err, "a malformed tag at \"%.20s\"", *cursor);

    tag->kind = '\0';
    if (strchr("#?^/>%", *start))
        tag->kind = *start++;

    snprintf(tag->name, sizeof tag->name, "%.*s", (int)(end - start), start);
    *cursor = end + strlen("}}");
    return true;
}

static bool render_section(const struct renderer *renderer, const char **cursor,
                           const struct scope *scope, const struct tag *tag)
{
    const cJSON *value = scope ? look_up(scope, tag->name) : NULL;
    const char *body = *cursor;

    if (tag->kind == '^')
        return render_block(renderer, cursor, is_true(value) ? NULL : scope, tag->name);
    if (!value || !is_true(value))
        return render_block(renderer, cursor, NULL, tag->name);
    if (tag->kind == '?')
        return render_block(renderer, cursor, scope, tag->name);
    if (!cJSON_IsArray(value))
        return render_block(renderer, cursor, &(struct scope){value, scope}, tag->name);

    for (const cJSON *item = value->child; item; item = item->next) {
        *cursor = body;
        if (!render_block(renderer, cursor, &(struct scope){item, scope}, tag->name))
            return false;
    }
    return true;
}

static bool render_tag(const struct renderer *renderer, const char **cursor,
                       const struct scope *scope, const struct tag *tag)
{
    if (tag->kind == '#' || tag->kind == '?' || tag->kind == '^')
        return render_section(renderer, cursor, scope, tag);
    if (tag->kind == '>')
        return render_file(renderer, tag->name, scope);

    if (scope)
        add_value(renderer->out, look_up(scope, tag->name), tag->kind == '%');
    return true;
}

/* Goes to the end of `section`, or of the file if that is NULL. With no scope it only skips. */
static bool render_block(const struct renderer *renderer, const char **cursor,
                         const struct scope *scope, const char *section)
{
    while (true) {
        const char *opening = strstr(*cursor, "{{");
        size_t length = opening ? (size_t)(opening - *cursor) : strlen(*cursor);
        struct tag tag;

        if (scope)
            text_add_bytes(renderer->out, *cursor, length);
        *cursor += length;

        if (!opening)
            return !section || fail_system(renderer->err, "\"%s\" is never closed", section);
        if (!read_tag(cursor, &tag, renderer->err))
            return false;

        if (tag.kind == '/')
            return (section && string_equal(tag.name, section)) ||
                   fail_system(renderer->err, "\"%s\" is closed but not open", tag.name);
        if (!render_tag(renderer, cursor, scope, &tag))
            return false;
    }
}

static bool render_file(const struct renderer *renderer, const char *name,
                        const struct scope *scope)
{
    const struct embedded_file *file = embedded_find(renderer->files, name);

    if (!file)
        return fail_system(renderer->err, "there is no template %s", name);

    const char *cursor = file->data;
    return render_block(renderer, &cursor, scope, NULL) || fail_within(renderer->err, "%s", name);
}

bool template_render(const struct embedded_file *files, const char *name, const cJSON *values,
                     struct text *out, struct error *err)
{
    return render_file(&(struct renderer){files, out, err}, name, &(struct scope){values});
}

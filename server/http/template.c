#include "server/http/template.h"

#include "base/memory.h"

#include <string.h>

#define NAME_LIMIT 64

/* Text, and the tag that follows it. A template is read into these once for each rendering, so that
 * a table's rows need not read it again. */
struct piece {
    const char *text;
    size_t length;
    char kind;             /* the sign before the name, or 0 */
    char name[NAME_LIMIT]; /* empty if there is no tag; has a NUL in place of each dot */
    int dots;
    size_t end; /* for a section or another template: the index of the piece after its own */
};

struct pieces {
    struct piece *items;
    size_t count;
};

struct scope {
    const cJSON *value;
    const struct scope *outer;
};

struct reader {
    const struct embedded_file *files;
    struct pieces *pieces;
    struct error *err;
};

static const char *const entities[] = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
};

static bool read_file(const struct reader *reader, const char *name);

static const cJSON *look_up(const struct scope *scope, const struct piece *piece)
{
    const char *part = piece->name;
    const cJSON *value = NULL;

    if (part[0] == '.')
        return scope->value;

    for (; scope && !value; scope = scope->outer)
        value = json_member(scope->value, part);
    for (int i = 0; i < piece->dots; i++) {
        part += strlen(part) + 1;
        value = json_member(value, part);
    }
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
    static const char unreserved[] = "abcdefghijklmnopqrstuvwxyz0123456789-._~"
                                     "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

    while (true) {
        size_t plain = for_url ? strspn(string, unreserved) : strcspn(string, "&<>\"'");
        unsigned char special = (unsigned char)string[plain];

        text_add_bytes(out, string, plain);
        if (!special)
            return;

        if (for_url)
            text_format(out, "%%%02X", special);
        else
            text_add(out, entities[special]);
        string += plain + 1;
    }
}

static void add_value(struct text *out, const cJSON *value, bool for_url)
{
    if (!value)
        return;

    if (cJSON_IsString(value))
        add_escaped(out, value->valuestring, for_url);
    else if (cJSON_IsNumber(value) && value->valuedouble == value->valueint)
        text_format(out, "%d", value->valueint);
    else if (cJSON_IsNumber(value))
        text_format(out, "%.15g", value->valuedouble);
    else if (cJSON_IsRaw(value))
        text_add(out, value->valuestring);
}

/* tag = "{{" [ "#" | "?" | "^" | "/" | ">" | "%" ] name "}}" */
static bool read_tag(const char **cursor, struct piece *piece, struct error *err)
{
    const char *start = *cursor + strlen("{{");
    const char *end = strstr(start, "}}");

    if (!end || end == start || end - start >= NAME_LIMIT)
        return fail_system(err, "a malformed tag at \"%.20s\"", *cursor);

    if (strchr("#?^/>%", *start))
        piece->kind = *start++;
    memcpy(piece->name, start, (size_t)(end - start));
    *cursor = end + strlen("}}");
    return true;
}

static void split_name(struct piece *piece)
{
    for (char *dot = piece->name; (dot = strchr(dot + 1, '.')); piece->dots++)
        *dot = '\0';
}

/* Goes to the end of `section`, or of the file if that is NULL. */
static bool read_block(const struct reader *reader, const char **cursor, const char *section)
{
    struct pieces *pieces = reader->pieces;

    while (true) {
        const char *opening = strstr(*cursor, "{{");
        struct piece piece = {*cursor, opening ? (size_t)(opening - *cursor) : strlen(*cursor)};
        size_t index = pieces->count;

        *cursor += piece.length;
        if (opening && !read_tag(cursor, &piece, reader->err))
            return false;

        pieces->items = xgrow(pieces->items, index, sizeof piece);
        pieces->items[pieces->count++] = piece;
        split_name(&pieces->items[index]);

        if (!opening)
            return !section || fail_system(reader->err, "\"%s\" is never closed", section);
        if (piece.kind == '/')
            return (section && string_equal(piece.name, section)) ||
                   fail_system(reader->err, "\"%s\" is closed but not open", piece.name);
        if (!piece.kind || piece.kind == '%')
            continue;

        if (piece.kind == '>' ? !read_file(reader, piece.name)
                              : !read_block(reader, cursor, piece.name))
            return false;
        pieces->items[index].end = pieces->count;
    }
}

static bool read_file(const struct reader *reader, const char *name)
{
    const struct embedded_file *file = embedded_find(reader->files, name);

    if (!file)
        return fail_system(reader->err, "there is no template %s", name);

    const char *cursor = file->data;
    return read_block(reader, &cursor, NULL) || fail_within(reader->err, "%s", name);
}

static void render(const struct piece *pieces, size_t first, size_t end, const struct scope *scope,
                   struct text *out);

static void render_section(const struct piece *pieces, size_t index, const struct scope *scope,
                           struct text *out)
{
    const struct piece *piece = &pieces[index];
    const cJSON *value = look_up(scope, piece);

    if (is_true(value) == (piece->kind == '^'))
        return;

    if (piece->kind != '#') {
        render(pieces, index + 1, piece->end, scope, out);
    } else if (!cJSON_IsArray(value)) {
        render(pieces, index + 1, piece->end, &(struct scope){value, scope}, out);
    } else {
        for (const cJSON *item = value->child; item; item = item->next)
            render(pieces, index + 1, piece->end, &(struct scope){item, scope}, out);
    }
}

static void render(const struct piece *pieces, size_t first, size_t end, const struct scope *scope,
                   struct text *out)
{
    for (size_t i = first; i < end; i++) {
        const struct piece *piece = &pieces[i];

        text_add_bytes(out, piece->text, piece->length);
        if (!piece->name[0] || piece->kind == '/' || piece->kind == '>')
            continue;

        if (piece->end) {
            render_section(pieces, i, scope, out);
            i = piece->end - 1;
        } else {
            add_value(out, look_up(scope, piece), piece->kind == '%');
        }
    }
}

bool template_render(const struct embedded_file *files, const char *name, const cJSON *values,
                     struct text *out, struct error *err)
{
    struct pieces pieces = {0};
    bool read = read_file(&(struct reader){files, &pieces, err}, name);

    if (read)
        render(pieces.items, 0, pieces.count, &(struct scope){values}, out);
    free(pieces.items);
    return read;
}

#include "tests/differential/variants.h"

#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define CHOICE_LIMIT 9
#define DEFINITION_LIMIT 64
#define REGISTER_LIMIT 8

static const struct format formats[] = {
    {"pred", 1},     {"u8", 8},
    {"s8", 8},       {"b16", 16},
    {"u16", 16},     {"s16", 16},
    {"b32", 32},     {"u32", 32},
    {"s32", 32},     {"b64", 64},
    {"u64", 64},     {"s64", 64},
    {"f16", 16, 10}, {"f16x2", 16, 10, true},
    {"bf16", 16, 7}, {"bf16x2", 16, 7, true},
    {"f32", 32, 23}, {"f64", 64, 52},
};

static const char *const domains[] = {
    [DOMAIN_ANY] = "any",
    [DOMAIN_NONZERO] = "nonzero",
    [DOMAIN_AMOUNT] = "amount",
    [DOMAIN_ALIKE] = "alike",
    [DOMAIN_SMALL] = "small",
    [DOMAIN_UNIT] = "unit",
    [DOMAIN_TURN] = "turn",
    [DOMAIN_TURNS] = "turns",
    [DOMAIN_TWO_OF_FOUR] = "two-of-four",
    [DOMAIN_ONE_OF_TWO] = "one-of-two",
};

/* Its strings point into the table's text. */
struct reader {
    struct variants *variants;
    struct error *err;
    const char *family;
    struct {
        const char *name;
        const char *choices;
    } definitions[DEFINITION_LIMIT];
    size_t definition_count;
    const char *chosen[CHOICE_LIMIT];
};

/* Ends the string at the separator, and gives what follows it, or NULL if there is none. */
static char *split(char *string, const char *separator)
{
    char *found = strstr(string, separator);

    if (!found)
        return NULL;
    *found = '\0';
    return found + strlen(separator);
}

/* value = format [ "/" domain ] [ "*" registers ] */
static bool read_value(char *word, struct value *value)
{
    const char *registers = split(word, "*");
    const char *domain = split(word, "/");
    int64_t count = 1;

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (string_equal(word, formats[i].name))
            value->format = &formats[i];
    }
    while (domain && value->domain < COUNT_OF(domains) &&
           !string_equal(domain, domains[value->domain]))
        value->domain++;
    if (registers && !string_to_integer(registers, 1, REGISTER_LIMIT, &count))
        return false;

    value->registers = count;
    return value->format && value->domain < COUNT_OF(domains);
}

/* bound = "nan" | "ulp=" number | "relative=" exponent | "absolute=" exponent */
static bool read_bound(char *word, struct rule *rule)
{
    const char *number = split(word, "=");

    if (!number)
        rule->any_nan = true;
    else if (string_equal(word, "ulp"))
        rule->ulps = strtod(number, NULL);
    else if (string_equal(word, "relative"))
        rule->relative = exp2(strtod(number, NULL));
    else if (string_equal(word, "absolute"))
        rule->absolute = exp2(strtod(number, NULL));
    else
        return false;
    return number || string_equal(word, "nan");
}

/* variant = statements " : " value { value } [ " : " bound { bound } ] */
static bool read_variant(struct reader *reader, const char *line)
{
    AUTO_FREE char *statements = xstrdup(line);
    char *values = split(statements, " : ");
    char *bounds = values ? split(values, " : ") : NULL;
    struct variant variant = {0};
    bool is_valid = values != NULL;

    while (is_valid && values)
        is_valid = variant.value_count < VALUE_COUNT &&
                   read_value(strsep(&values, " "), &variant.values[variant.value_count++]);
    while (is_valid && bounds)
        is_valid = read_bound(strsep(&bounds, " "), &variant.rule);
    if (!is_valid)
        return fail_input(reader->err, "variants.txt: cannot read \"%s\"", line);

    struct variants *variants = reader->variants;
    variant.family = xstrdup(reader->family);
    variant.statements = xstrdup(statements);
    variants->items = xgrow(variants->items, variants->count, sizeof variant);
    variants->items[variants->count++] = variant;
    return true;
}

static bool expand(struct reader *reader, const char *done, const char *rest, unsigned depth);

static const char *find_definition(const struct reader *reader, const char *name)
{
    for (size_t i = 0; i < reader->definition_count; i++) {
        if (string_equal(reader->definitions[i].name, name))
            return reader->definitions[i].choices;
    }
    return NULL;
}

/* choices = ( text | name ) { "|" ( text | name ) }. Goes on with the line after each in turn. */
static bool choose(struct reader *reader, const char *done, const char *choices, const char *rest,
                   unsigned depth)
{
    AUTO_FREE char *copy = xstrdup(choices);

    if (depth == CHOICE_LIMIT)
        return fail_input(reader->err, "variants.txt: too many choices in \"%s\"", done);

    for (char *others = copy; others;) {
        const char *choice = strsep(&others, "|");
        const char *definition = find_definition(reader, choice);
        AUTO_FREE char *longer = xformat("%s%s", done, choice);

        reader->chosen[depth] = choice;
        if (!(definition ? choose(reader, done, definition, rest, depth)
                         : expand(reader, longer, rest, depth + 1)))
            return false;
    }
    return true;
}

/* line = { text | "<" choices ">" | "<" digit ">" }. `depth` counts the choices made in `done`. */
static bool expand(struct reader *reader, const char *done, const char *rest, unsigned depth)
{
    AUTO_FREE char *before = xformat("%s%s", done, rest);
    char *inside = split(before, "<");

    if (!inside)
        return read_variant(reader, before);

    const char *after = split(inside, ">");
    if (!after)
        return fail_input(reader->err, "variants.txt: \"%s\" lacks a >", rest);
    if (!isdigit((unsigned char)inside[0]) || inside[1] != '\0')
        return choose(reader, before, inside, after, depth);

    unsigned index = inside[0] - '1';
    if (index >= depth)
        return fail_input(reader->err, "variants.txt: \"%s\" has no choice %s", before, inside);

    AUTO_FREE char *longer = xformat("%s%s", before, reader->chosen[index]);
    return expand(reader, longer, after, depth);
}

static bool read_line(struct reader *reader, char *line)
{
    if (line[0] == '\0' || line[0] == '#')
        return true;
    if (line[0] == '[') {
        split(line, "]");
        reader->family = line + 1;
        return true;
    }

    const char *choices = split(line, " = ");
    if (!choices)
        return expand(reader, "", line, 0);
    if (reader->definition_count == DEFINITION_LIMIT)
        return fail_input(reader->err, "variants.txt: too many definitions");

    reader->definitions[reader->definition_count].name = line;
    reader->definitions[reader->definition_count++].choices = choices;
    return true;
}

static bool read_from(const char *folder, const char *name, struct text *text, struct error *err)
{
    AUTO_FREE char *path = xformat("%s/%s", folder, name);

    return file_read(path, MIB, text, err);
}

bool variants_load(const char *folder, struct variants *variants, struct error *err)
{
    AUTO_TEXT struct text table = {0};
    AUTO_TEXT struct text frame = {0};
    struct reader reader = {variants, err, ""};

    *variants = (struct variants){0};
    if (!read_from(folder, "variants.txt", &table, err) ||
        !read_from(folder, "kernel.ptx", &frame, err))
        return false;
    variants->frame = text_take(&frame);

    /* An indented line continues the one before. */
    AUTO_FREE char *joined = string_replace(text_string(&table), "\n    ", " ");
    for (char *lines = joined; lines;) {
        if (!read_line(&reader, strsep(&lines, "\n")))
            return false;
    }
    return true;
}

void variants_free(struct variants *variants)
{
    for (size_t i = 0; i < variants->count; i++) {
        free(variants->items[i].family);
        free(variants->items[i].statements);
    }
    free(variants->items);
    free(variants->frame);
}

#include "base/yaml_advice.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define BACKSLASH_ADVICE                                                                 \
    "between double quotes a backslash starts an escape, which spoils TeX; use 'single " \
    "quotes', or `|` with the text indented on the lines below"
#define QUOTING_ADVICE \
    "put the whole value in 'single quotes', or after `|`, indented on the lines below"
#define ITEM_ADVICE "an item of a list starts with a hyphen and a space: `- {N: 1000}`"

/* Where the parser stopped. Lines count from 0. */
struct mishap {
    const yaml_parser_t *parser;
    const char *text;
    size_t line;    /* to blame; an adviser may change it */
    const char *at; /* the character that was not expected */
};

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

/* A mark's column counts characters. */
static const char *place_of(const char *text, yaml_mark_t mark)
{
    const char *at = start_of_line(text, mark.line);

    for (size_t column = 0; column < mark.column && *at; column++) {
        do
            at++;
        while ((*at & 0xc0) == 0x80);
    }
    return at;
}

static size_t indent_of(const char *text, size_t line)
{
    return strspn(start_of_line(text, line), " ");
}

/* A line without its indent or its ending, the caller's to free. */
static char *words_of(const char *text, size_t line)
{
    const char *start = start_of_line(text, line) + indent_of(text, line);

    return xstrndup(start, strcspn(start, "\r\n"));
}

/* The nearest line above that is neither blank nor a comment; `line` itself if there is none. */
static size_t line_above(const char *text, size_t line)
{
    size_t above = line;

    for (size_t number = 0; number < line && strchr(text, '\n'); number++) {
        if (!strchr("#\r\n", text[strspn(text, " ")]))
            above = number;
        text = strchr(text, '\n') + 1;
    }
    return above;
}

static bool has_key(const char *words)
{
    return strstr(words, ": ") || string_ends_with(words, ":");
}

static bool problem_is(const struct mishap *mishap, const char *phrase)
{
    return mishap->parser->problem && strstr(mishap->parser->problem, phrase);
}

static bool context_is(const struct mishap *mishap, const char *phrase)
{
    return mishap->parser->context && strstr(mishap->parser->context, phrase);
}

/* Mistakes that show in how a line starts, whatever the parser made of it. */
static char *advise_on_opening(struct mishap *mishap)
{
    static const char *const openings[][2] = {
        {"\t", "this line is indented with a tab; use spaces"},
        {"```", "this line is a Markdown fence; remove it"},
        {"<<<<<<<", "a merge left a conflict here; keep one side, and remove the marks"},
        {"=======", "a merge left a conflict here; keep one side, and remove the marks"},
        {"//", "a comment starts with #, not //"},
        {"-{", ITEM_ADVICE},
        {"* ", ITEM_ADVICE},
        {"\u2013", ITEM_ADVICE},
        {"\u2022", ITEM_ADVICE},
    };
    AUTO_FREE char *words = words_of(mishap->text, mishap->line);

    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (string_starts_with(words, openings[i][0]))
            return xstrdup(openings[i][1]);
    }
    return NULL;
}

static char *advise_on_keyless_line(struct mishap *mishap)
{
    AUTO_FREE char *words = words_of(mishap->text, mishap->line);
    int length = (int)strcspn(words, " :=\xef");
    const char *after = words + length + strspn(words + length, " ");
    char *advice = advise_on_opening(mishap);

    if (advice)
        return advice;
    if (words[0] == '{')
        return xstrdup(ITEM_ADVICE);
    if (length <= 40 && (strchr(":=", *after) || string_starts_with(after, "\uff1a")) &&
        !string_ends_with(words, "."))
        return xformat("a key needs a plain colon and a space after it: `%.*s: ...`", length,
                       words);
    return xstrdup("this line is not `key: value`; if it is part of the text above, indent it as "
                   "far as that text, under `|`");
}

static char *advise_on_indent(const struct mishap *mishap)
{
    size_t above = line_above(mishap->text, mishap->line);
    AUTO_FREE char *words_above = words_of(mishap->text, above);

    if (string_starts_with(words_above, "- ") &&
        indent_of(mishap->text, above) == indent_of(mishap->text, mishap->line))
        return xstrdup("this line is level with the hyphen above; indent it by two more to go on "
                       "with that item, or start a new one with `- `");

    return xformat("this line does not fit under those above: it is indented by %zu, and line %zu "
                   "by %zu. Line up the keys of one map, and the hyphens of one list",
                   indent_of(mishap->text, mishap->line), above + 1,
                   indent_of(mishap->text, above));
}

/* The parser met a colon while it was reading a value, perhaps one from the lines above. */
static char *advise_on_colon(struct mishap *mishap)
{
    const char *start = start_of_line(mishap->text, mishap->line);
    const char *first = strstr(start, ": ");
    size_t above = line_above(mishap->text, mishap->line);
    AUTO_FREE char *words_above = words_of(mishap->text, above);

    if (first && first < mishap->at)
        return xstrdup("this value has a colon in it; put it in 'single quotes'. Several keys on "
                       "one line need braces and commas: {a: 1, b: 2}");
    if (has_key(words_above))
        return advise_on_indent(mishap);

    if (indent_of(mishap->text, above) > 0 && !strpbrk(words_above, ":="))
        return xstrdup("text of several lines cannot hold a colon unless `|` follows its key, as "
                       "in `statement: |`");
    mishap->line = above;
    return advise_on_keyless_line(mishap);
}

/* All before this line made a whole document: one bare value, or a map that was indented. */
static char *advise_on_early_end(struct mishap *mishap)
{
    size_t above = line_above(mishap->text, mishap->line);
    AUTO_FREE char *words_above = words_of(mishap->text, above);

    if (has_key(words_above))
        return advise_on_indent(mishap);
    mishap->line = above;
    return advise_on_keyless_line(mishap);
}

static bool is_closed(const char *opening)
{
    char closing = *opening == '[' ? ']' : '}';
    size_t depth = 0;

    for (const char *at = opening; *at; at++) {
        depth += *at == *opening;
        if (*at == closing && --depth == 0)
            return true;
    }
    return false;
}

static char *advise_on_brackets(struct mishap *mishap)
{
    const char *opening = place_of(mishap->text, mishap->parser->context_mark);

    if ((*opening == '[' || *opening == '{') && !is_closed(opening)) {
        mishap->line = mishap->parser->context_mark.line;
        return xformat("the %c on this line is never closed; add its %c", *opening,
                       *opening == '[' ? ']' : '}');
    }
    return xformat("a comma or a bracket is missing or misplaced, at or before column %zu. Inside "
                   "brackets, a value that holds any of : , [ ] { } needs 'single quotes'",
                   mishap->parser->problem_mark.column + 1);
}

static char *advise_on_rule(struct mishap *mishap)
{
    const char *first_word =
        start_of_line(mishap->text, mishap->line) + indent_of(mishap->text, mishap->line);

    if (mishap->parser->error == YAML_READER_ERROR)
        return xstrdup("this line holds a control character, which may not show; type it again");
    if (problem_is(mishap, "escape") || problem_is(mishap, "hexdecimal"))
        return xstrdup(BACKSLASH_ADVICE);

    if (context_is(mishap, "quoted scalar")) {
        mishap->line = mishap->parser->context_mark.line;
        return xstrdup("the quote that opens on this line is never closed; add its partner");
    }
    if (context_is(mishap, "an alias"))
        return xstrdup("a value that starts with * is read as an alias. A product needs a number "
                       "or a name on each side, and text needs 'single quotes'");
    if (problem_is(mishap, "cannot start any token") || context_is(mishap, "an anchor") ||
        context_is(mishap, "a tag"))
        return xformat("a bare value cannot start with %c; " QUOTING_ADVICE,
                       *place_of(mishap->text, mishap->parser->context_mark));
    if (context_is(mishap, "block scalar"))
        return xstrdup("the text after | or > starts on the next line, indented");

    if (problem_is(mishap, "mapping values"))
        return advise_on_colon(mishap);
    if (context_is(mishap, "flow"))
        return advise_on_brackets(mishap);
    if (context_is(mishap, "parsing a block") && mishap->at > first_word)
        return xstrdup("more follows a closing quote or bracket. If it is all one value, put it in "
                       "'single quotes', with '' for each apostrophe");
    if (context_is(mishap, "parsing a block"))
        return advise_on_indent(mishap);
    if (problem_is(mishap, "document start"))
        return advise_on_early_end(mishap);

    return xformat("this is not valid YAML (%s); if it is text, " QUOTING_ADVICE,
                   mishap->parser->problem ? mishap->parser->problem : "it cannot be read");
}

bool yaml_advise(const yaml_parser_t *parser, const char *text, const char *file_name,
                 struct error *err)
{
    struct mishap mishap = {parser, text, parser->problem_mark.line,
                            place_of(text, parser->problem_mark)};
    AUTO_FREE char *advice = NULL;

    if (parser->error == YAML_READER_ERROR)
        mishap.line = lines_before(text, parser->problem_offset);

    /* The parser notices a missing colon only on the next line. */
    if (context_is(&mishap, "simple key")) {
        mishap.line = parser->context_mark.line;
        advice = advise_on_keyless_line(&mishap);
    } else {
        advice = advise_on_opening(&mishap);
    }
    if (!advice)
        advice = advise_on_rule(&mishap);
    return fail_input(err, "%s:%zu: %s", file_name, mishap.line + 1, advice);
}

/* A newline before a letter is ordinary, so only TeX's own words tell that it was not meant. */
static bool follows_tex_newline(const char *rest)
{
    static const char *const endings[] = {"abla", "e", "eg", "eq", "ot", "otin", "u"};
    size_t length = strspn(rest, "abcdefghijklmnopqrstuvwxyz");

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (strlen(endings[i]) == length && string_starts_with(rest, endings[i]))
            return true;
    }
    return false;
}

/* \frac, \times and \alpha are a form feed, a tab and a bell, and the rest of the word. */
const char *yaml_advise_on_scalar(const yaml_event_t *scalar)
{
    const char *value = (const char *)scalar->data.scalar.value;
    const char *last = strrchr(value, '$');

    if (scalar->data.scalar.style != YAML_DOUBLE_QUOTED_SCALAR_STYLE)
        return NULL;

    for (const char *at = strchr(value, '$'); at && at < last; at++) {
        if (*at == '\n' ? follows_tex_newline(at + 1)
                        : iscntrl((unsigned char)*at) && islower((unsigned char)at[1]))
            return BACKSLASH_ADVICE;
    }
    return NULL;
}

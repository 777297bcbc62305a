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

/* The first whose phrase is in libyaml's description applies. */
static const struct {
    const char *phrase;
    bool at_start; /* the line to blame is where the construct starts, not where libyaml gave up */
    const char *advice;
} mistakes[] = {
    {"escape", false, BACKSLASH_ADVICE},
    {"hexdecimal", false, BACKSLASH_ADVICE},
    {"quoted scalar", true, "the quote that opens on this line is never closed; add its partner"},
    {"simple key", true,
     "this line is not `key: value`, with a colon and a space. If it is part of the text above, "
     "indent it as far as that text, under `|`"},
    {"mapping values", false,
     "a key cannot start here. If the colon is part of a value, " QUOTING_ADVICE
     ". Otherwise check this line's indent, and that the key above has a space after its colon"},
    {"flow sequence", true, "the [ on this line is never closed, or a comma inside it is missing"},
    {"flow mapping", true, "the { on this line is never closed, or a comma inside it is missing"},
    {"an alias", false, "a bare value cannot start with *; " QUOTING_ADVICE},
    {"cannot start any token", false, "a bare value cannot start with `, @ or %; " QUOTING_ADVICE},
    {"parsing a block", false,
     "this line does not fit under those above. Line up the keys of one map and the hyphens of one "
     "list, and between 'single quotes' write '' for an apostrophe"},
};

static size_t lines_before(const char *text, size_t offset)
{
    size_t lines = 0;

    for (size_t at = 0; at < offset && text[at]; at++)
        lines += text[at] == '\n';
    return lines;
}

static bool line_starts_with(const char *text, size_t line, const char *opening)
{
    for (; line > 0 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    return string_starts_with(text + strspn(text, " "), opening);
}

bool yaml_advise(const yaml_parser_t *parser, const char *text, const char *file_name,
                 struct error *err)
{
    AUTO_FREE char *description =
        xformat("%s%s%s", parser->problem ? parser->problem : "", parser->context ? " " : "",
                parser->context ? parser->context : "");
    size_t line = parser->problem_mark.line;

    if (parser->error == YAML_READER_ERROR)
        return fail_input(err, "%s:%zu: this line holds a control character; type it again",
                          file_name, lines_before(text, parser->problem_offset) + 1);
    if (line_starts_with(text, line, "```"))
        return fail_input(err, "%s:%zu: this line is a Markdown fence; remove it", file_name,
                          line + 1);
    if (line_starts_with(text, line, "\t"))
        return fail_input(err, "%s:%zu: this line is indented with a tab; use spaces", file_name,
                          line + 1);

    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (strstr(description, mistakes[i].phrase))
            return fail_input(err, "%s:%zu: %s", file_name,
                              (mistakes[i].at_start ? parser->context_mark.line : line) + 1,
                              mistakes[i].advice);
    }
    return fail_input(err, "%s:%zu: this is not valid YAML: %s", file_name, line + 1, description);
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

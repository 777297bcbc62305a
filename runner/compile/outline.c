#include "runner/compile/outline.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* A word, a number, or one other character. */
struct token {
    const char *start;
    size_t length; /* 0 at the end of the source */
};

/* Past the first `closing` that no backslash escapes, or at the end of the line. */
static const char *skip_to(const char *at, char closing)
{
    while (*at && *at != closing && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == closing ? at + 1 : at;
}

/* Past one comment, literal, directive or blank; `at` itself if code starts there. */
static const char *skip_other_than_code(const char *at)
{
    if (string_starts_with(at, "/*")) {
        const char *end = strstr(at + 2, "*/");

        return end ? end + 2 : at + strlen(at);
    }
    if (string_starts_with(at, "//") || *at == '#')
        return skip_to(at, '\n');
    if (*at == '"' || *at == '\'')
        return skip_to(at + 1, *at);
    return isspace((unsigned char)*at) ? at + 1 : at;
}

static struct token token_at(const char *at)
{
    size_t length = 0;

    for (const char *next; (next = skip_other_than_code(at)) != at;)
        at = next;

    /* A number may have quotes between its digits. */
    while (isalnum((unsigned char)at[length]) || at[length] == '_' ||
           (at[length] == '\'' && isdigit((unsigned char)at[0])))
        length++;
    return (struct token){at, length == 0 && *at ? 1 : length};
}

static struct token token_after(struct token token)
{
    return token_at(token.start + token.length);
}

static uint32_t line_of(const char *source, const char *place)
{
    uint32_t line = 1;

    for (; source < place; source++)
        line += *source == '\n';
    return line;
}

uint32_t outline_line_of_name(const char *source, const char *name)
{
    for (struct token token = token_at(source); token.length > 0; token = token_after(token)) {
        if (token.length == strlen(name) && memcmp(token.start, name, token.length) == 0)
            return line_of(source, token.start);
    }
    return 0;
}

uint32_t outline_line_of_open_brace(const char *source)
{
    const char *outermost = source;
    size_t depth = 0;

    for (struct token token = token_at(source); token.length > 0; token = token_after(token)) {
        if (*token.start == '{' && depth++ == 0)
            outermost = token.start;
        else if (*token.start == '}' && depth > 0)
            depth--;
    }
    return depth > 0 ? line_of(source, outermost) : 0;
}

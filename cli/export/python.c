#include "cli/export/python.h"

#include "base/utf8.h"

#include <ctype.h>
#include <string.h>

/* Adds the character at `at`, and returns the next. */
static const char *add_escaped(struct text *out, const char *at)
{
    uint32_t code_point;
    size_t length = utf8_decode(at, strnlen(at, 4), &code_point);

    if (length == 0)
        text_format(out, "\\udc%02x", (unsigned char)*at);
    else if (*at == '\\' || *at == '"')
        text_format(out, "\\%c", *at);
    else if (*at == '\n' || *at == '\t')
        text_add(out, *at == '\n' ? "\\n" : "\\t");
    else if (code_point >= ' ' && code_point <= '~')
        text_add_char(out, *at);
    else
        text_format(out, code_point > 0xffff ? "\\U%08x" : "\\u%04x", code_point);
    return at + (length ? length : 1);
}

void python_add_string(struct text *out, const char *string)
{
    text_add_char(out, '"');
    while (*string)
        string = add_escaped(out, string);
    text_add_char(out, '"');
}

void python_add_block(struct text *out, const char *string)
{
    text_add(out, "\"\"\"\\\n");
    while (*string) {
        bool is_lone_quote = string[0] == '"' && string[1] && string[1] != '"';

        if (*string == '\n' || is_lone_quote)
            text_add_char(out, *string++);
        else
            string = add_escaped(out, string);
    }
    text_add(out, "\"\"\"  # noqa");
}

char *python_identifier(const char *name)
{
    struct text identifier = {0};

    if (!name[0] || isdigit((unsigned char)name[0]))
        text_add_char(&identifier, '_');
    for (; *name; name++)
        text_add_bytes(&identifier, isalnum((unsigned char)*name) ? name : "_", 1);
    return text_take(&identifier);
}

#include "runner/emulator/ptx/demangle.h"

#include <stdio.h>
#include <string.h>

/* identifier = length, then that many characters. Moves `at` past it. */
static bool read_identifier(struct token name, uint32_t *at, struct token *identifier)
{
    uint32_t start = *at;
    uint64_t length = 0;

    while (start < name.length && length < name.length && name.text[start] >= '0' &&
           name.text[start] <= '9')
        length = length * 10 + (name.text[start++] - '0');
    if (length == 0 || length > name.length - start)
        return false;

    *identifier = (struct token){TOKEN_NAME, length, name.text + start};
    *at = start + length;
    return true;
}

/* A function's static variable ends in "E", its identifier, and perhaps "_" and a digit. */
static struct token local_identifier(struct token name)
{
    for (uint32_t marker = name.length - 1; marker > 0; marker--) {
        uint32_t at = marker + 1;
        struct token identifier;

        if (name.text[marker] == 'E' && read_identifier(name, &at, &identifier) &&
            (at == name.length || name.text[at] == '_'))
            return identifier;
    }
    return name;
}

static struct token last_identifier(struct token name)
{
    if (name.length < 4 || strncmp(name.text, "_Z", 2) != 0)
        return name;
    if (name.text[2] == 'Z')
        return local_identifier(name);

    bool is_nested = name.text[2] == 'N';
    uint32_t at = is_nested || name.text[2] == 'L' ? 3 : 2;
    struct token identifier = name;
    bool found = read_identifier(name, &at, &identifier);

    while (found && is_nested)
        found = read_identifier(name, &at, &identifier);
    return identifier;
}

struct plain_name demangle(struct token name)
{
    struct token identifier = last_identifier(name);
    struct plain_name plain;

    snprintf(plain.text, sizeof plain.text, "%.*s", (int)identifier.length, identifier.text);
    return plain;
}

struct plain_name demangle_string(const char *name)
{
    return demangle((struct token){TOKEN_NAME, strlen(name), name});
}

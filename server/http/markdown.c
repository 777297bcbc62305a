#include "server/http/markdown.h"

#include "base/memory.h"
#include "base/text.h"

#include <md4c-html.h>
#include <string.h>

#define DIALECT (MD_FLAG_NOHTML | MD_FLAG_LATEXMATHSPANS | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH)

static const char *const allowed_schemes[] = {"http:", "https:", "mailto:"};

/* md4c escapes every < in the text, so these can only be its own tags. */
static const char *const address_openings[] = {"<a href=\"", "<img src=\""};

static void collect(const char *bytes, MD_SIZE length, void *html)
{
    text_add_bytes(html, bytes, length);
}

/* The address ends at a quote. */
static bool is_allowed(const char *address)
{
    bool has_scheme = address[strcspn(address, ":/?#\"")] == ':';

    for (size_t i = 0; i < COUNT_OF(allowed_schemes); i++) {
        if (strncasecmp(address, allowed_schemes[i], strlen(allowed_schemes[i])) == 0)
            return true;
    }
    return !has_scheme;
}

/* Copies a tag's name and steps past its address, if one that is refused starts here. */
static bool drop_refused_address(const char **cursor, struct text *safe)
{
    for (size_t i = 0; i < COUNT_OF(address_openings); i++) {
        if (!string_starts_with(*cursor, address_openings[i]))
            continue;

        const char *address = *cursor + strlen(address_openings[i]);
        const char *end = strchr(address, '"');
        if (!end || is_allowed(address))
            return false;

        text_add_bytes(safe, *cursor, strcspn(*cursor, " "));
        *cursor = end + 1;
        return true;
    }
    return false;
}

char *markdown_to_html(const char *markdown)
{
    AUTO_TEXT struct text html = {0};
    struct text safe = {0};

    md_html(markdown, (MD_SIZE)strlen(markdown), collect, &html, DIALECT, 0);

    for (const char *next = text_string(&html); *next;) {
        if (!drop_refused_address(&next, &safe))
            text_add_char(&safe, *next++);
    }
    return text_take(&safe);
}

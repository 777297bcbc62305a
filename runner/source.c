#include "runner/source.h"

#include "base/file.h"
#include "base/utf8.h"

#include <string.h>

#define NAME_LIMIT 100

/* Text has few control characters; a random or compressed file is one tenth of them. */
static bool looks_binary(const char *text)
{
    size_t length = strlen(text);
    size_t controls = 0;

    for (size_t i = 0; i < length; i++)
        controls += (unsigned char)text[i] < 0x20 && !strchr("\t\n\v\f\r\x1b", text[i]);
    return controls * 20 > length;
}

static bool check_size(size_t length, struct error *err)
{
    if (length > SOURCE_LIMIT)
        return fail_input(err, "the source is %s bytes, larger than the limit of %s",
                          count_label(length).text, bytes_label(SOURCE_LIMIT).text);
    return true;
}

bool source_decode(const char *bytes, size_t length, char **out, struct error *err)
{
    if (!check_size(length, err))
        return false;

    AUTO_FREE char *text = utf8_from_file(bytes, length);
    if (!text || looks_binary(text))
        return fail_input(err, "the source is a binary file, not text; send the .cu file itself");

    const char *start = text;
    while (string_starts_with(start, "\xef\xbb\xbf"))
        start += 3;
    if (start[strspn(start, " \t\r\n")] == '\0')
        return fail_input(err, "the source is empty");
    if (!check_size(strlen(start), err))
        return false;

    *out = xstrdup(start);
    return true;
}

bool source_read(const char *path, char **out, struct error *err)
{
    AUTO_TEXT struct text bytes = {0};

    if (!file_read(path, SOURCE_LIMIT, &bytes, err))
        return false;
    if (!source_decode(text_string(&bytes), bytes.length, out, err))
        return fail_within(err, "%s", path);
    return true;
}

char *source_display_name(const char *sent_name)
{
    const char *name = sent_name ? sent_name : "";

    for (const char *separator; (separator = strpbrk(name, "/\\"));)
        name = separator + 1;

    AUTO_FREE char *first_line = xstrndup(name, strcspn(name, "\t\r\n"));
    AUTO_FREE char *shortened = xstrndup(first_line, NAME_LIMIT);
    return utf8_printable(*shortened ? shortened : "solution.cu");
}

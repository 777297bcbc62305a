#include "runner/core/source.h"

#include "base/file.h"
#include "base/utf8.h"

#include <string.h>

#define NAME_LIMIT 100

static bool is_unusual_space(uint32_t code_point)
{
    return code_point == 0xa0 || (code_point >= 0x2000 && code_point <= 0x200a) ||
           code_point == 0x202f || code_point == 0x205f || code_point == 0x3000;
}

/* Joiners and direction marks mean something after other scripts, and nothing after ASCII. */
static bool is_invisible(uint32_t code_point, const struct text *before)
{
    bool follows_ascii = !before->length || (unsigned char)before->data[before->length - 1] < 0x80;

    return code_point == 0xfeff || code_point == 0x200b || code_point == 0x2060 ||
           code_point == 0xad || (follows_ascii && code_point >= 0x200c && code_point <= 0x200f);
}

/* Undoes what web pages put between words. Strings too, for they may hold PTX. */
static char *with_plain_spaces(const char *source)
{
    size_t length = strlen(source);
    struct text text = {0};

    for (size_t at = 0; at < length;) {
        uint32_t code_point = 0xfffd;
        size_t used = utf8_decode(source + at, length - at, &code_point);

        if (!is_invisible(code_point, &text))
            utf8_encode(&text, is_unusual_space(code_point) ? ' ' : code_point);
        at += used ? used : 1;
    }
    return text_take(&text);
}

static void add_newlines(struct text *text, size_t count)
{
    while (count-- > 0)
        text_add_char(text, '\n');
}

/* Keeps LF and CRLF. A CR alone ends a line, for the compiler too; DOS ended a file with Ctrl-Z. */
static char *with_plain_endings(const char *source)
{
    size_t length = strlen(source);
    struct text text = {0};

    while (length > 0 && source[length - 1] == '\x1a')
        length--;

    for (size_t at = 0; at < length;) {
        size_t returns = strspn(source + at, "\r");

        if (returns == 0)
            text_add_char(&text, source[at++]);
        else if (source[at + returns] == '\n')
            text_add_char(&text, '\r');
        else
            add_newlines(&text, returns);
        at += returns;
    }
    return text_take(&text);
}

/* A comment that ends in a backslash swallows the next line. Nobody puts one straight after a
 * non-ASCII character: there it is the second byte of a character in GBK, Big5 or Shift JIS. */
static char *without_false_backslashes(const char *source)
{
    struct text text = {0};

    for (const char *line = source; *line;) {
        size_t length = strcspn(line, "\r\n");
        size_t ending = strspn(line + length, "\r\n");
        bool is_false = memmem(line, length, "//", 2) && line[length - 1] == '\\' &&
                        (unsigned char)line[length - 2] >= 0x80;

        text_add_bytes(&text, line, length - is_false);
        text_add_bytes(&text, line + length, ending);
        line += length + ending;
    }
    return text_take(&text);
}

/* A file in two encodings is read as Latin-1. These are then UTF-8's non-breaking space and byte
 * order mark, and GBK's wide space. */
static char *with_spaces_of_any_encoding(const char *source)
{
    AUTO_FREE char *unbroken = string_replace(source, "\u00c2\u00a0", " ");
    AUTO_FREE char *plain = with_plain_spaces(unbroken);
    AUTO_FREE char *unmarked = string_replace(plain, "\u00ef\u00bb\u00bf", " ");

    return string_replace(unmarked, "\u00a1\u00a1", " ");
}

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

static bool fail_binary(struct error *err)
{
    return fail_input(err, "the source is a binary file, not text; send the .cu file itself");
}

bool source_decode(const char *bytes, size_t length, char **out, struct error *err)
{
    if (!check_size(length, err))
        return false;

    AUTO_FREE char *decoded = utf8_from_file(bytes, length);
    if (!decoded)
        return fail_binary(err);

    AUTO_FREE char *spaced = with_spaces_of_any_encoding(decoded);
    AUTO_FREE char *ended = with_plain_endings(spaced);
    AUTO_FREE char *unjoined = without_false_backslashes(ended);

    /* Blogs curl the one pair of quotes that every solution has. */
    AUTO_FREE char *text = string_replace(unjoined, "extern \u201cC\u201d", "extern \"C\"");

    /* Of the text as it is handed on, so that a second decoding finds the same. */
    if (looks_binary(text))
        return fail_binary(err);
    if (text[strspn(text, " \t\r\n")] == '\0')
        return fail_input(err, "the source is empty");
    if (string_starts_with(text, "{\\rtf"))
        return fail_input(err, "the source is rich text (RTF); save it as plain text");
    if (!check_size(strlen(text), err))
        return false;

    *out = xstrdup(text);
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

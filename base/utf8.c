#include "base/utf8.h"

#include <string.h>

#define REPLACEMENT 0xfffd

static bool is_surrogate(uint32_t code_point)
{
    return code_point >= 0xd800 && code_point <= 0xdfff;
}

size_t utf8_decode(const char *bytes, size_t available, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};

    if (available == 0)
        return 0;

    unsigned char lead = (unsigned char)bytes[0];
    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }

    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || length > available)
        return 0;

    uint32_t value = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < smallest[length] || value > 0x10ffff || is_surrogate(value))
        return 0;

    *code_point = value;
    return length;
}

void utf8_encode(struct text *text, uint32_t code_point)
{
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);

    text_add_char(text, (char)(leads[trailing] | code_point >> (6 * trailing)));
    while (trailing-- > 0)
        text_add_char(text, (char)(0x80 | (code_point >> (6 * trailing) & 0x3f)));
}

bool utf8_is_valid(const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code_point = 0;

        at += utf8_decode(bytes + at, length - at, &code_point);
        if (code_point == 0)
            return false;
    }
    return true;
}

/* Reads one character and steps past it; a malformed byte reads as `malformed`. */
static uint32_t next_character(const char *bytes, size_t length, size_t *at, uint32_t malformed)
{
    uint32_t code_point = malformed;
    size_t used = utf8_decode(bytes + *at, length - *at, &code_point);

    *at += used ? used : 1;
    return code_point;
}

char *utf8_repair(const char *bytes, size_t length)
{
    struct text result = {0};

    for (size_t at = 0; at < length;) {
        uint32_t code_point = next_character(bytes, length, &at, REPLACEMENT);

        utf8_encode(&result, code_point ? code_point : REPLACEMENT);
    }
    return text_take(&result);
}

static bool is_control(uint32_t code_point)
{
    bool sets_direction = (code_point >= 0x202a && code_point <= 0x202e) ||
                          (code_point >= 0x2066 && code_point <= 0x2069);

    if (code_point == '\n' || code_point == '\t')
        return false;
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0) || sets_direction;
}

char *utf8_printable(const char *string)
{
    size_t length = strlen(string);
    struct text result = {0};

    for (size_t at = 0; at < length;) {
        uint32_t code_point = next_character(string, length, &at, REPLACEMENT);

        if (code_point != '\r' || string[at] != '\n')
            utf8_encode(&result, is_control(code_point) ? REPLACEMENT : code_point);
    }
    return text_take(&result);
}

static uint32_t utf16_unit(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static void add_utf16(struct text *text, const unsigned char *bytes, size_t length)
{
    bool big_endian = bytes[0] == 0xfe;

    for (size_t at = 2; at + 1 < length; at += 2) {
        uint32_t unit = utf16_unit(bytes + at, big_endian);
        uint32_t next = at + 3 < length ? utf16_unit(bytes + at + 2, big_endian) : 0;

        if ((unit & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        utf8_encode(text, is_surrogate(unit) ? REPLACEMENT : unit);
    }
}

static bool has_mark(const char *bytes, size_t length, const char *mark)
{
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

char *utf8_from_file(const char *bytes, size_t length)
{
    AUTO_TEXT struct text result = {0};

    if (has_mark(bytes, length, "\xff\xfe") || has_mark(bytes, length, "\xfe\xff")) {
        add_utf16(&result, (const unsigned char *)bytes, length);
    } else {
        for (size_t at = has_mark(bytes, length, "\xef\xbb\xbf") ? 3 : 0; at < length;)
            utf8_encode(&result, next_character(bytes, length, &at, (unsigned char)bytes[at]));
    }

    if (strlen(text_string(&result)) != result.length)
        return NULL;
    return text_take(&result);
}

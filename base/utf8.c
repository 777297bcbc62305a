#include "base/utf8.h"

#include "base/memory.h"

#include <glib.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#define REPLACEMENT 0xfffd

/* ICU's confidence grows with the number of non-ASCII characters, and it would read a short Chinese
 * comment as Latin-1. So it is shown the file this many times over. */
#define SAMPLE_COPIES 4

size_t utf8_decode(const char *bytes, size_t available, uint32_t *code_point)
{
    gunichar character = g_utf8_get_char_validated(bytes, (gssize)available);

    if (!g_unichar_validate(character))
        return 0;

    *code_point = character;
    return (size_t)g_unichar_to_utf8(character, NULL);
}

void utf8_encode(struct text *text, uint32_t code_point)
{
    char bytes[6];

    text_add_bytes(text, bytes, (size_t)g_unichar_to_utf8(code_point, bytes));
}

bool utf8_is_valid(const char *bytes, size_t length)
{
    return g_utf8_validate_len(bytes, length, NULL);
}

char *utf8_repair(const char *bytes, size_t length)
{
    return g_utf8_make_valid(bytes, (gssize)length);
}

static bool is_control(uint32_t code_point)
{
    bool sets_direction = (code_point >= 0x202a && code_point <= 0x202e) ||
                          (code_point >= 0x2066 && code_point <= 0x2069);

    if (code_point == '\n' || code_point == '\t')
        return false;
    return g_unichar_iscntrl(code_point) || sets_direction;
}

char *utf8_printable(const char *string)
{
    AUTO_FREE char *valid = utf8_repair(string, strlen(string));
    struct text result = {0};

    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        uint32_t code_point = g_utf8_get_char(next);

        if (code_point != '\r' || next[1] != '\n')
            utf8_encode(&result, is_control(code_point) ? REPLACEMENT : code_point);
    }
    return text_take(&result);
}

/* The encodings to choose from; the earlier wins a tie. ICU knows more, but takes Western names for
 * Latin-2. It gives a confidence of 10 to a multi-byte encoding that is merely possible. */
static const struct {
    const char *name;
    int least_confidence;
} encodings[] = {
    {"UTF-16LE", 11}, {"UTF-16BE", 11}, {"UTF-8", 1},      {"ISO-8859-1", 1}, {"windows-1252", 1},
    {"GB18030", 11},  {"Big5", 11},     {"Shift_JIS", 11}, {"EUC-KR", 11},
};

/* The one that ICU finds likeliest, or NULL if none fits. */
static const char *encoding_of(const char *bytes, size_t length)
{
    AUTO_TEXT struct text sample = {0};
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    const char *found = NULL;
    int32_t best = 0;
    int32_t count = 0;

    for (int i = 0; i < SAMPLE_COPIES; i++)
        text_add_bytes(&sample, bytes, length);
    ucsdet_setText(detector, text_string(&sample), (int32_t)sample.length, &status);

    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &status);
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        for (int32_t j = 0; j < count; j++) {
            int32_t confidence = ucsdet_getConfidence(matches[j], &status);

            if (string_equal(ucsdet_getName(matches[j], &status), encodings[i].name) &&
                confidence >= encodings[i].least_confidence && confidence > best) {
                found = encodings[i].name;
                best = confidence;
            }
        }
    }
    ucsdet_close(detector);
    return found;
}

static char *convert(const char *bytes, size_t length)
{
    const char *encoding = encoding_of(bytes, length);
    size_t room = 4 * length + 1;
    AUTO_FREE char *text = xcalloc(room, 1);
    UErrorCode status = U_ZERO_ERROR;

    if (!encoding)
        return NULL;

    int32_t written =
        ucnv_convert("UTF-8", encoding, text, (int32_t)room, bytes, (int32_t)length, &status);
    if (U_FAILURE(status) || strlen(text) != (size_t)written)
        return NULL;
    return xstrdup(text);
}

char *utf8_from_file(const char *bytes, size_t length)
{
    /* UTF-8 needs no converting, and ICU would add 0.2 s to reading the built-in problems. */
    AUTO_FREE char *text =
        utf8_is_valid(bytes, length) ? xstrndup(bytes, length) : convert(bytes, length);

    return text ? xstrdup(string_starts_with(text, "\ufeff") ? g_utf8_next_char(text) : text)
                : NULL;
}

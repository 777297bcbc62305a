#include "base/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void reserve(struct text *text, size_t extra)
{
    size_t needed = text->length + extra + 1;

    if (text->data && needed <= text->capacity)
        return;

    text->capacity = needed > text->capacity * 2 ? needed : text->capacity * 2;
    text->data = xrealloc(text->data, text->capacity, 1);
}

void text_add_bytes(struct text *text, const void *bytes, size_t length)
{
    reserve(text, length);
    if (length > 0)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char character)
{
    text_add_bytes(text, &character, 1);
}

void text_vformat(struct text *text, const char *format, va_list arguments)
{
    char attempt[256];
    va_list first;

    va_copy(first, arguments);
    int length = vsnprintf(attempt, sizeof attempt, format, first);
    va_end(first);
    if (length < 0)
        return;

    reserve(text, (size_t)length);
    if ((size_t)length < sizeof attempt)
        memcpy(text->data + text->length, attempt, (size_t)length + 1);
    else
        vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

char *text_take(struct text *text)
{
    char *string = text->data ? text->data : xstrdup("");

    *text = (struct text){0};
    return string;
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

bool string_equal(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    size_t suffix_length = strlen(suffix);

    return length >= suffix_length && string_equal(string + length - suffix_length, suffix);
}

char *string_replace(const char *string, const char *from, const char *to)
{
    struct text result = {0};
    const char *found;

    while (*from && (found = strstr(string, from))) {
        text_add_bytes(&result, string, (size_t)(found - string));
        text_add(&result, to);
        string = found + strlen(from);
    }
    text_add(&result, string);
    return text_take(&result);
}

char *string_trim(const char *string, const char *blanks)
{
    const char *start = string + strspn(string, blanks);
    size_t length = strlen(start);

    while (length > 0 && strchr(blanks, start[length - 1]))
        length--;
    return xstrndup(start, length);
}

int string_compare(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

char *string_join(const char *const *strings, size_t count, const char *separator)
{
    struct text result = {0};

    for (size_t i = 0; i < count; i++)
        text_format(&result, "%s%s", i ? separator : "", strings[i]);
    return text_take(&result);
}

bool string_to_integer(const char *string, int64_t minimum, int64_t maximum, int64_t *out)
{
    if (!isdigit((unsigned char)string[string[0] == '-']))
        return false;

    char *end;
    errno = 0;
    int64_t value = strtoll(string, &end, 10);
    if (errno != 0 || *end != '\0' || value < minimum || value > maximum)
        return false;

    *out = value;
    return true;
}

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *left, const char *right)
{
    size_t width = strlen(right);
    AUTO_FREE size_t *row = xcalloc(width + 1, sizeof *row);

    for (size_t j = 0; j <= width; j++)
        row[j] = j;

    for (size_t i = 0; left[i]; i++) {
        size_t diagonal = row[0]++;

        for (size_t j = 0; j < width; j++) {
            bool differ = tolower((unsigned char)left[i]) != tolower((unsigned char)right[j]);
            size_t changed = diagonal + differ;
            size_t shifted = 1 + (row[j] < row[j + 1] ? row[j] : row[j + 1]);

            diagonal = row[j + 1];
            row[j + 1] = changed < shifted ? changed : shifted;
        }
    }
    return row[width];
}

const char *string_closest(const char *word, const char *const *candidates, size_t count)
{
    size_t length = strlen(word);
    size_t best_distance = length < 4 ? 2 : length < 9 ? 3 : 4;
    const char *best = NULL;

    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);

        if (distance < best_distance) {
            best_distance = distance;
            best = candidates[i];
        }
    }
    return best;
}

struct label bytes_label(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    struct label label;

    for (; value >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1024;

    snprintf(label.text, sizeof label.text, "%.4g %s", value, bytes == 1 ? "byte" : units[unit]);
    return label;
}

struct label count_label(uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct label label = {0};
    char *next = label.text;

    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return label;
}

/* A growing string, and small string helpers. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. May hold any bytes; a NUL always follows them once data is set. */
struct text {
    char *data;
    size_t length;
    size_t capacity;
};

void text_add_bytes(struct text *text, const void *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char character);
void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(struct text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* The contents, "" when empty. */
const char *text_string(const struct text *text);

/* Hands the contents (never NULL) to the caller and leaves the text empty. */
char *text_take(struct text *text);
void text_free(struct text *text);

#define AUTO_TEXT __attribute__((cleanup(text_free)))

bool string_equal(const char *left, const char *right);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);

/* A copy with every `from` replaced by `to`. */
char *string_replace(const char *string, const char *from, const char *to);

/* A copy without any of `blanks` at either end. */
char *string_trim(const char *string, const char *blanks);

/* For qsort, on an array of strings: byte order. */
int string_compare(const void *left, const void *right);

char *string_join(const char *const *strings, size_t count, const char *separator);

/* Reads a whole string as a decimal integer from minimum to maximum. */
bool string_to_integer(const char *string, int64_t minimum, int64_t maximum, int64_t *out);

/* The candidate that `word` is most likely a misspelling of, or NULL if none is close. */
const char *string_closest(const char *word, const char *const *candidates, size_t count);

/* A short figure, returned by value for use as an argument: bytes_label(n).text. */
struct label {
    char text[32];
};

struct label bytes_label(uint64_t bytes); /* "256 KiB", "1.5 GiB" */
struct label count_label(uint64_t count); /* "25,000,000" */

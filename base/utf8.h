/* Checking and cleaning text that came from outside. */
#pragma once

#include "base/text.h"

/* The length of the well-formed character at `bytes`, or 0 if there is none. */
size_t utf8_decode(const char *bytes, size_t available, uint32_t *code_point);
void utf8_encode(struct text *text, uint32_t code_point);

/* Well-formed and free of NUL. */
bool utf8_is_valid(const char *bytes, size_t length);

/* A valid copy: NUL and malformed bytes become U+FFFD. */
char *utf8_repair(const char *bytes, size_t length);

/* As utf8_repair, and so does every control character but newline and tab; a CR before a newline
 * is dropped. The copy cannot steer a terminal. */
char *utf8_printable(const char *string);

/* Text as an editor saved it, as UTF-8 without a byte order mark. ICU tells the encoding and
 * converts from it. NULL if the bytes are not text. The caller bounds `length` to a few MiB. */
char *utf8_from_file(const char *bytes, size_t length);

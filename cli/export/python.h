/* Text as Python source. Whatever the text, the source is ASCII and means only that text. */
#pragma once

#include "base/text.h"

/* A literal on one line. Bytes that are not UTF-8 are spelled as os.fsdecode gives them. */
void python_add_string(struct text *out, const char *string);

/* A literal that keeps the string's lines. Nothing may follow it on its last line. */
void python_add_block(struct text *out, const char *string);

/* The nearest name that Python could import or call, the caller's to free. */
char *python_identifier(const char *name);

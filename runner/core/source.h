/* A submitted file, from the bytes that were sent to the text that is stored and compiled. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#define SOURCE_LIMIT (256 * KIB)

/* Gives UTF-8 text with its lines intact, and with plain spaces for those of web pages. An empty,
 * binary or oversized file is an ERROR_INPUT that says which. Decoding the result again changes
 * nothing. */
bool source_decode(const char *bytes, size_t length, char **out, struct error *err);

/* Reads and decodes a file; errors name it. */
bool source_read(const char *path, char **out, struct error *err);

/* The name to show for a file, from what the user sent (which may be NULL, a path, or junk): its
 * last component, printable and short. */
char *source_display_name(const char *sent_name);

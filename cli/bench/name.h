/* What solutions are called in a table and a plot. Each string is the caller's to free. */
#pragma once

#include <stddef.h>

/* The name of paths[index], unlike any other's: its last component, or if that is shared the whole
 * path. It is one printable line. A NULL path is the problem's reference. */
char *name_choose(const char *const *paths, size_t count, size_t index);

/* In characters. */
int name_width(const char *name);

/* With its middle left out if it is wider than `width`. */
char *name_shorten(const char *name, int width);

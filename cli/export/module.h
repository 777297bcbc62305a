/* The Python module of `judge export --torch`: module.py, with one solution filled in. */
#pragma once

#include "runner/problem/problem.h"

struct module_contents {
    const struct problem *problem;
    const char *source;
    const char *file_name; /* from source_display_name */
    char *const *flags;
    size_t flag_count;
    const char *build_folder; /* NULL for the user's cache */
};

/* The caller's to free. It holds nothing of the problem but its signature and its buffers. */
char *module_generate(const struct module_contents *contents);

/* Whether module_generate gave this text, and nobody has changed it since. */
bool module_is_untouched(const char *text);

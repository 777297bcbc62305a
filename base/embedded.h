/* Files that the build puts into the binary with tools/embed.py. */
#pragma once

#include <stddef.h>

/* A table ends with a NULL name. A NUL follows each file's data. */
struct embedded_file {
    const char *name;
    const char *data;
    size_t size;
};

const struct embedded_file *embedded_find(const struct embedded_file *table, const char *name);

/* The text of a new problem's two files. Each result is the caller's to free. */
#pragma once

#include "cli/scaffold/sketch.h"

char *scaffold_problem(const char *id, const struct sketch *sketch);
char *scaffold_reference(const char *id, const struct sketch *sketch);

/* What takes the place of a mark, such as "@ID@", in a template. */
struct blank {
    const char *mark;
    const char *text;
};

/* The embedded template of that name, with its blanks filled in. */
char *scaffold_fill(const char *name, const struct blank *blanks, size_t count);

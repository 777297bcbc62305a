/* Arithmetic in problem files: + - * / % ^ <<, brackets, min, max, sqrt, log2 and random. */
#pragma once

#include "base/error.h"

#include <stddef.h>

struct expression_scope {
    const char *const *names;
    const double *values;
    size_t count;

    /* Gives random(a, b) its fraction of the way from a to b. NULL forbids random. */
    double (*draw)(void);

    /* For a shape: 7 / 2 is 3, as in C, and not 3.5. Powers and shifts are refused, because an
     * exported module has to work shapes out too. */
    bool whole_division;
};

/* Numbers may have underscores between digits. */
bool expression_evaluate(const char *text, const struct expression_scope *scope, double *out,
                         struct error *err);

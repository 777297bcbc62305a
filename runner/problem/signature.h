/* The declaration of a problem's solve. */
#pragma once

#include "base/error.h"
#include "runner/problem/element.h"

#include <stddef.h>

#define PARAMETER_LIMIT 24

struct parameter {
    char name[48];
    char type_name[32]; /* as written, without const or the star */
    enum element_type type;
    bool is_pointer;
    bool is_const;
};

struct signature {
    struct parameter parameters[PARAMETER_LIMIT];
    size_t count;
};

bool signature_parse(const char *text, struct signature *out, struct error *err);

/* The parameter's index, or -1. */
int signature_find(const struct signature *signature, const char *name);

bool signature_has_type(const struct signature *signature, enum element_type type);

/* `extern "C" void solve(const float* input, ...)`, the caller's to free. */
char *signature_format(const struct signature *signature);

/* The #include lines that its types need, the caller's to free. */
char *signature_includes(const struct signature *signature);

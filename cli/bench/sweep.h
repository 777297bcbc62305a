/* One --sweep: some of solve's scalars, and the values that they take together.
 *
 *     sweep  = name {"," name} "=" values
 *     values = number {"," number} | first ":" last ":" ("x" factor | "+" step) */
#pragma once

#include "runner/problem/signature.h"

#define SIZE_LIMIT 256

struct sweep {
    size_t parameters[PARAMETER_LIMIT];
    size_t parameter_count;
    double values[SIZE_LIMIT]; /* all different, and each fits every parameter's type */
    size_t value_count;
};

/* `taken` marks the parameters that are swept already, and gains this sweep's. */
bool sweep_parse(const char *text, const struct signature *signature, bool taken[PARAMETER_LIMIT],
                 struct sweep *out, struct error *err);

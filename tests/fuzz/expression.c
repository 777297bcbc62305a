/* Works any text out as a problem's expression, for a fill and for a shape. */
#include "runner/problem/expression.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static double draw_half(void)
{
    return 0.5;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"N", "rows", "gain"};
    static const double values[] = {1025, 0, -0.25};
    static const struct expression_scope scopes[] = {
        {names, values, COUNT_OF(names), .draw = draw_half},
        {names, values, COUNT_OF(names), .whole_division = true},
    };
    AUTO_FREE char *text = fuzz_string(data, size);

    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        struct error err = {0};
        double value;

        if (expression_evaluate(text, &scopes[i], &value, &err))
            REQUIRE(isfinite(value));
        else
            REQUIRE(err.kind == ERROR_INPUT && err.message[0]);
    }
    return 0;
}

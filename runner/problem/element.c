#include "runner/problem/element.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>

bool element_type_parse(const char *name, enum element_type *out)
{
    for (size_t i = 0; i < ELEMENT_TYPE_COUNT; i++) {
        for (const char *const *spelling = element_types[i].spellings; *spelling; spelling++) {
            if (string_equal(*spelling, name)) {
                *out = (enum element_type)i;
                return true;
            }
        }
    }
    return false;
}

const char *element_type_suggest(const char *name)
{
    /* As NumPy, Rust and OpenCL have them. */
    static const char *const foreign[][2] = {
        {"float16", "half"}, {"fp16", "half"},     {"f16", "half"},       {"float32", "float"},
        {"fp32", "float"},   {"f32", "float"},     {"float64", "double"}, {"fp64", "double"},
        {"f64", "double"},   {"uint", "unsigned"}, {"uchar", "uint8_t"},  {"byte", "uint8_t"},
        {"bool", "uint8_t"},
    };
    const char *names[ELEMENT_TYPE_COUNT * SPELLING_LIMIT];
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        if (string_equal(foreign[i][0], name))
            return foreign[i][1];
    }
    for (size_t i = 0; i < ELEMENT_TYPE_COUNT; i++) {
        for (const char *const *spelling = element_types[i].spellings; *spelling; spelling++)
            names[count++] = *spelling;
    }

    AUTO_FREE char *suffixed = xformat("%s_t", name);
    enum element_type type;
    return string_closest(element_type_parse(suffixed, &type) ? suffixed : name, names, count);
}

bool element_can_hold(enum element_type type, double number)
{
    if (element_is_float(type)) {
        double largest = ldexp(2 - ldexp(2, -element_types[type].digits), float_top_exponent(type));

        return !isfinite(number) || fabs(number) <= largest;
    }
    return number == floor(number) && number >= integer_lowest(type) &&
           number < integer_limit(type);
}

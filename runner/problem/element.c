#include "runner/problem/element.h"

#include "base/memory.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

#define HALF_MAX 65504.0

static const struct {
    enum element_type type;
    const char *names[10];
} spellings[] = {
    {ELEMENT_F16, {"half", "__half"}},
    {ELEMENT_F32, {"float"}},
    {ELEMENT_F64, {"double"}},
    {ELEMENT_I8, {"int8_t", "signed char", "char"}},
    {ELEMENT_I16, {"int16_t", "short", "short int", "signed short"}},
    {ELEMENT_I32, {"int32_t", "int", "signed", "signed int"}},
    {ELEMENT_I64, {"int64_t", "long", "long int", "long long", "long long int", "ptrdiff_t"}},
    {ELEMENT_U8, {"uint8_t", "unsigned char"}},
    {ELEMENT_U16, {"uint16_t", "unsigned short", "unsigned short int"}},
    {ELEMENT_U32, {"uint32_t", "unsigned", "unsigned int"}},
    {ELEMENT_U64,
     {"uint64_t", "size_t", "unsigned long", "unsigned long int", "unsigned long long",
      "unsigned long long int", "long unsigned", "long unsigned int"}},
};

bool element_type_parse(const char *name, enum element_type *out)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        for (const char *const *spelling = spellings[i].names; *spelling; spelling++) {
            if (string_equal(*spelling, name)) {
                *out = spellings[i].type;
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
    const char *names[COUNT_OF(spellings) * COUNT_OF(spellings[0].names)];
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        if (string_equal(foreign[i][0], name))
            return foreign[i][1];
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        for (const char *const *spelling = spellings[i].names; *spelling; spelling++)
            names[count++] = *spelling;
    }

    AUTO_FREE char *suffixed = xformat("%s_t", name);
    enum element_type type;
    return string_closest(element_type_parse(suffixed, &type) ? suffixed : name, names, count);
}

bool element_can_hold(enum element_type type, double number)
{
    if (element_is_float(type)) {
        double largest = type == ELEMENT_F16 ? HALF_MAX : type == ELEMENT_F32 ? FLT_MAX : DBL_MAX;

        return !isfinite(number) || fabs(number) <= largest;
    }

    double span = ldexp(1, 8 * (int)element_size(type));
    double lowest = element_is_signed(type) ? -span / 2 : 0;
    return number == floor(number) && number >= lowest && number < lowest + span;
}

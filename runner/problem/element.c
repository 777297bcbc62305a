#include "runner/problem/element.h"

#include "base/memory.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

#define HALF_MAX 65504.0

static const struct {
    enum element_type type;
    const char *names[8];
} spellings[] = {
    {ELEMENT_F16, {"half", "__half"}},
    {ELEMENT_F32, {"float"}},
    {ELEMENT_F64, {"double"}},
    {ELEMENT_I8, {"int8_t", "signed char", "char"}},
    {ELEMENT_I16, {"int16_t", "short", "short int"}},
    {ELEMENT_I32, {"int32_t", "int", "signed", "signed int"}},
    {ELEMENT_I64, {"int64_t", "long", "long int", "long long", "long long int", "ptrdiff_t"}},
    {ELEMENT_U8, {"uint8_t", "unsigned char"}},
    {ELEMENT_U16, {"uint16_t", "unsigned short", "unsigned short int"}},
    {ELEMENT_U32, {"uint32_t", "unsigned", "unsigned int"}},
    {ELEMENT_U64,
     {"uint64_t", "size_t", "unsigned long", "unsigned long int", "unsigned long long",
      "unsigned long long int"}},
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

/* The operands of a variant. They depend on nothing but its types, so every machine makes the same.
 */
#pragma once

#include "tests/differential/variants.h"

/* The bits of one register of values[index], in one thread. */
uint64_t operand_make(const struct variant *variant, unsigned index, unsigned thread,
                      unsigned register_number);

/* Scrambles 64 bits, one to one. */
static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 29) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

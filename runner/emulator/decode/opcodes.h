/* The instructions that the emulator knows, and how a dotted name such as ld.global.v4.f32 is
 * matched to one. */
#pragma once

#include "runner/emulator/program/program.h"

struct opcode {
    /* The dotted name without its types, spaces, rounding, flags and hints. */
    const char *name;

    /* The operands: destinations, "=", sources. Those after a "?" may be left out.
     *   t  of the first type           s  of the second type     w  twice as wide as the first
     *   u  a 32-bit integer            l  a 64-bit integer       p  a predicate
     *   q  a predicate after a "|", which may be left out        c  the carry, which is implied
     *   v  of the first type, as many as .v2 or .v4 says         a  an address in brackets
     *   f  a fragment of a matrix: registers in braces           h  a cache policy; unused
     * NULL if decode.c reads the operands in a way of their own. */
    const char *form;

    uint8_t operation;
    uint8_t family;
    uint32_t types;   /* allowed as the first type; 0 if it has none */
    uint32_t accepts; /* enum flag and enum accepts */
    uint8_t mode;
};

/* The kinds of modifier that are not flags. */
enum accepts {
    ACCEPTS_ROUNDING = 1 << 16,
    ACCEPTS_SPACE = 1 << 17,
    ACCEPTS_VECTOR = 1 << 18,
    ACCEPTS_HINTS = 1 << 19, /* on caching and ordering */
    ACCEPTS_SHAPE = 1 << 20,
    ACCEPTS_SYNC = 1 << 21,
};

struct spelling {
    const struct opcode *opcode;
    enum type types[4];
    unsigned type_count;
    unsigned vector_width;
    unsigned layout_count;
    bool accumulates;   /* a video instruction's .add */
    uint32_t modifiers; /* enum flag and enum accepts */
};

/* Reads the dotted name, and sets all that it says in the instruction. False if it is unknown. */
bool opcode_read(struct lexer *lexer, struct spelling *spelling, struct instruction *instruction);

/* Declarations of registers, parameters and variables, at any scope. */
#pragma once

#include "runner/emulator/ptx/types.h"

/* Sizes stop growing here, far above every limit, so that sums of them cannot overflow. */
#define DECLARATION_SIZE_CAP (1ULL << 40)
#define ALIGNMENT_LIMIT 65536

struct declaration {
    enum space space;
    enum type type;
    uint32_t vector_width;
    uint32_t alignment; /* a power of two */

    struct token name;
    uint64_t size;  /* in bytes; 0 for name[] */
    uint64_t range; /* N in name<N>; otherwise 0 */
};

bool declaration_is_next(const struct lexer *lexer);

/* head = space { ".align" number | ".v2" | ".v4" | type | pointer attributes } */
bool declaration_read_head(struct lexer *lexer, struct declaration *declaration);

/* declarator = name [ "<" number ">" ] { "[" [ number ] "]" }; several may follow one head. */
bool declaration_read_declarator(struct lexer *lexer, struct declaration *declaration);

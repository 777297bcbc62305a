#pragma once

#include "runner/emulator/ptx/lexer.h"

/* Returned by value, for use as an argument: demangle(name).text. */
struct plain_name {
    char text[48];
};

/* The last identifier of a mangled C++ name: "scale" for _Z5scalePfi, and "tile" for
 * _ZZ5scalePfiE4tile. A name that is not mangled is kept. */
struct plain_name demangle(struct token name);
struct plain_name demangle_string(const char *name);

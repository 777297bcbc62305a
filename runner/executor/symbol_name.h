#pragma once

#include <stddef.h>

/* The bare name in a mangled symbol, for messages: "reduce" for "_ZN2my6reduceILi256EEEvPKf". */
void symbol_name(const char *symbol, char *out, size_t size);

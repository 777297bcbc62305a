/* The types that a buffer's elements and solve's scalars can have. */
#pragma once

#include "runner/core/element_type.h"

#include <stdbool.h>

/* Reads a C type name whose words are parted by single spaces, such as "unsigned long long". */
bool element_type_parse(const char *name, enum element_type *out);

/* The type name that `name` misspells, or that means the same in C; or NULL. */
const char *element_type_suggest(const char *name);

/* Whether an element of the type can hold the number: exactly, for an integer type. */
bool element_can_hold(enum element_type type, double number);

/* What a source shows without being compiled. Comments, literals and directives are passed over,
 * but macros and #if are not followed, so an answer only adds detail to a compiler's error. */
#pragma once

#include <stdint.h>

/* The first line on which `name` stands as a word; 0 if there is none. */
uint32_t outline_line_of_name(const char *source, const char *name);

/* The line of the outermost { that is still open at the end; 0 if there is none. */
uint32_t outline_line_of_open_brace(const char *source);

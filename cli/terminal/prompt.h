/* Asking the user for a line on standard input. */
#pragma once

#include "base/error.h"

enum prompt_echo {
    PROMPT_SHOWN,
    PROMPT_HIDDEN,
};

/* The line without its ending, or "" at the end of the input; the caller's to free. Only a terminal
 * is shown the question, on standard error. */
bool prompt_line(const char *question, enum prompt_echo echo, char **out, struct error *err);

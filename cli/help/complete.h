/* Tab completion. The shells' scripts run `judge __complete WORD...` with the words up to the
 * cursor, the last of which may be empty. The answer's first line says what follows:
 *
 *   words     one candidate a line, with a description after a tab if it has one
 *   files     a pattern for their names
 *   folders   nothing
 *
 * There is no answer where nothing can be offered. */
#pragma once

#include <stddef.h>

#define COMPLETE_WORD "__complete"

void complete_print(char **words, size_t count);

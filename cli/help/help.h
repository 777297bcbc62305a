/* What --help prints. */
#pragma once

#include "cli/help/catalogue.h"

#include <stdio.h>

/* To stdout or stderr. */
void help_print_overview(FILE *stream);
void help_print_command(const struct command *command);

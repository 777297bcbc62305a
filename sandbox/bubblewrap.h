/* Confinement by namespaces, through bubblewrap. */
#pragma once

#include "sandbox/sandbox.h"

#include <sys/types.h>

/* The command line that runs the spec. bubblewrap reads the filter from one descriptor and reports
 * on the other. */
char **bubblewrap_command(const char *bubblewrap, const struct sandbox_spec *spec, int filter,
                          int status);

/* Whether the reports show that set-up succeeded and the program ran. */
bool bubblewrap_ran_program(int status);

/* The running program's process, from the first report; 0 if there is none. */
pid_t bubblewrap_program(int status);

/* The subcommands; main.c has their names, options and help. One that fails leaves its error for
 * main to print. One that ran to its end may set the invocation's status. */
#pragma once

#include "cli/invocation.h"

bool command_test(struct invocation *invocation, struct error *err);
bool command_problem_check(struct invocation *invocation, struct error *err);
bool command_doctor(struct invocation *invocation, struct error *err);

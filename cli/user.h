#pragma once

#include "cli/invocation.h"

/* `judge user reset NAME`: prints a link at which the user chooses a new password. */
bool command_user_reset(struct invocation *invocation, struct error *err);

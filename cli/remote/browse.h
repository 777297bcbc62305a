/* Problems as the user sees them: the server's, or else this machine's. */
#pragma once

#include "base/json.h"
#include "cli/command/invocation.h"

/* The problem that the operand names, as the API gives it. If the usual server is away, a
 * local problem of that id stands in, with a warning. */
bool browse_problem(const struct invocation *invocation, cJSON **out, struct error *err);

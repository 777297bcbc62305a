/* What `judge serve` and `judge worker` have in common. */
#pragma once

#include "cli/command/invocation.h"
#include "server/nats/settings.h"

/* From --device, --workers, --worker-timeout and the --nats options, whose values it borrows. */
bool fleet_read_settings(const struct invocation *invocation, struct fleet_settings *out,
                         struct error *err);

/* An eventfd that counts SIGINT and SIGTERM from now on. SIGPIPE does nothing. */
bool fleet_catch_signals(int *out, struct error *err);

/* `judge worker`: a machine's workers, fed from NATS. It has no database and accepts no connection.
 */
#pragma once

#include "server/nats/settings.h"

/* Works until `stop_event`, an eventfd, counts 1: then it finishes the jobs in hand and returns. At
 * 2 it hands them back and returns at once. */
bool agent_run(const struct fleet_settings *settings, int stop_event, struct error *err);

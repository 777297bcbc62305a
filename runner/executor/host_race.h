/* Words for a guest's report that its host code did not wait for an asynchronous copy. */
#pragma once

#include "runner/core/insights.h"
#include "runner/guest/protocol.h"

/* `race->kind` is a valid one, and not HOST_RACE_NONE. `site` is the other party to the race. */
struct note host_race_note(const struct host_race *race, const struct host_site *site);

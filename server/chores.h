/* What workers do once after the server starts, when no job is waiting: compile every reference,
 * then grade every par, as the driver or the toolkit may have changed. Each is short, because a
 * job that arrives must wait for it. */
#pragma once

#include "runner/problem/library.h"
#include "runner/worker.h"
#include "server/store/store.h"

size_t chore_count(const struct library *library);

/* After a failure the worker may be dead. */
bool chore_do(size_t index, const struct library *library, struct store *store,
              struct worker *worker, struct error *err);

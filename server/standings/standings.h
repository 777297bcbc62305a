/* Leaderboards, and what else compares results. */
#pragma once

#include "server/http/request.h"

/* The board of the route's problem, by the query's `device` and `offset`. */
bool resource_leaderboard(struct request *request, int64_t limit, cJSON **out, struct error *err);

bool page_leaderboard(struct request *request, struct error *err);

/* The overall ranking on one device and model: each user's points, summed over the library's
 * problems. More points are ahead, and of two equal sums the one that was complete earlier. */
#pragma once

#include "runner/problem/library.h"
#include "server/store/accounts.h"

/* A solved problem earns SOLVED_POINTS + SPEED_POINTS * fastest / own, cut to a tenth. */
#define SOLVED_POINTS 20
#define SPEED_POINTS 80

struct ranking_scope {
    struct store *store;
    const struct library *library;
    const char *device;
    const char *model;
    int withheld; /* how many problems were left out of the library for their boards' privacy */
};

/* {"device", "devices", "model", "earlier_models", "rejudge_due", "problems", "withheld", "total",
 * "entries", "own"}. "own" is the viewer's entry. */
bool ranking_read(const struct ranking_scope *scope, int64_t offset, int64_t limit,
                  int64_t viewer_id, cJSON **out, struct error *err);

/* As a ranking, with "user", "overall" and "bests" in place of "entries" and "own". "devices" and
 * "earlier_models" name those on which the user has a best for a problem of the library. */
bool ranking_read_profile(const struct ranking_scope *scope, const struct user *user, cJSON **out,
                          struct error *err);

/* The solutions that a benchmark compares. */
#pragma once

#include "cli/command/invocation.h"
#include "runner/problem/library.h"

#define ENTRANT_LIMIT 32

/* Starts as {0}. It borrows from the invocation and the library. */
struct entrants {
    const struct problem *problem;
    const char *paths[ENTRANT_LIMIT + 1]; /* NULL for the reference */
    char *sources[ENTRANT_LIMIT + 1];
    size_t count;
    size_t baseline;
};

/* Reads the files, and the baseline if it is not among them, and finds their problem. */
bool entrants_gather(const struct invocation *invocation, const struct library *library,
                     struct entrants *entrants, struct error *err);
void entrants_free(struct entrants *entrants);

#define AUTO_ENTRANTS __attribute__((cleanup(entrants_free)))

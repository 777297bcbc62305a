/* The leaderboard that a request names, for the API and the page alike. */
#pragma once

#include "server/standings/selection.h"

/* Starts as {0}. */
struct problem_board {
    const struct problem *problem;
    struct selection selection;
    const char *version;
    bool is_current; /* whether that is the problem's present version */
    int64_t offset;
    struct leaderboard leaderboard;
    struct score *par; /* NULL if there is none */
    char *last_model;  /* the selection's, for an earlier version if the query names none */
};

/* For the route's problem, by the query's `device`, `model`, `version` and `offset`. */
bool problem_board_read(struct request *request, int64_t limit, struct problem_board *out,
                        struct error *err);
void problem_board_free(struct problem_board *board);

#define AUTO_PROBLEM_BOARD __attribute__((cleanup(problem_board_free)))

/* As docs/api.md gives it. */
cJSON *problem_board_to_json(const struct problem_board *board);

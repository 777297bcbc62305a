/* An assignment's leaderboard. It compares speed, and so gives away nobody's points. */
#pragma once

#include "server/courses/assignment.h"
#include "server/standings/selection.h"

/* One student's place, as the viewer may see it. */
struct assignment_entry {
    size_t rank;
    const char *user; /* NULL if the board is anonymous, unless it is the viewer's own */
    bool own;
    int solved;
    double ratio; /* the geometric mean of each score over that problem's fastest */
    double scores[ASSIGNMENT_PROBLEM_LIMIT]; /* for each problem; 0 if it is unsolved */
    int64_t latest; /* submission; it orders equals, where names would give the anonymous away */
};

/* It borrows the assignment. Starts as {0}. */
struct assignment_board {
    const struct assignment *assignment;
    struct selection selection;
    struct assignment_entry *entries;
    size_t count;
    struct student_best *bests; /* they hold the names */
};

/* For the server's own device and the query's `model`. To a student, a hidden one is a 403. */
bool assignment_board_read(struct request *request, const struct assignment *assignment,
                           struct assignment_board *out, struct error *err);
void assignment_board_free(struct assignment_board *board);

#define AUTO_ASSIGNMENT_BOARD __attribute__((cleanup(assignment_board_free)))

cJSON *assignment_entry_to_json(const struct assignment_entry *entry, size_t problem_count);
cJSON *assignment_board_to_json(const struct assignment_board *board);

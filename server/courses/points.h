/* What one accepted submission earns. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TIER_LIMIT 8

/* Points for a score of at most `within` times the baseline's. */
struct tier {
    double within;
    double points;
};

/* What a problem is worth. Only the best tier that is reached counts. */
struct rubric {
    double correct;
    struct tier tiers[TIER_LIMIT];
    size_t tier_count;
};

struct deadline {
    int64_t due;    /* the last second that is on time */
    double penalty; /* percent for each day that has begun since */
    double cap;     /* percent in all */
};

struct scored_work {
    int64_t received;
    double score;
    double baseline; /* par's or the reference's score, by the same device and model; or 0 */
};

struct award {
    double speed; /* before the penalty */
    int days_late;
    double penalty; /* percent */
    double points;
};

struct award points_award(const struct rubric *rubric, const struct deadline *deadline,
                          const struct scored_work *work);

double points_possible(const struct rubric *rubric);

/* To hundredths, as all points are, so that a total is the sum of what is shown. */
double points_round(double points);

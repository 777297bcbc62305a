#include "server/courses/points.h"

#include "base/zone.h"

#include <math.h>

/* So that 115 is within 1.15 times 100, though the product comes out below it. */
#define ROUNDING_ALLOWANCE (1 + 1e-12)

static double speed_points(const struct worth *worth, double ratio)
{
    double best = 0;

    for (size_t i = 0; i < worth->tier_count; i++) {
        if (ratio <= worth->tiers[i].within * ROUNDING_ALLOWANCE)
            best = fmax(best, worth->tiers[i].points);
    }
    return best;
}

struct award points_award(const struct worth *worth, const struct deadline *deadline,
                          const struct effort *effort)
{
    int64_t overdue = effort->received - deadline->due;
    struct award award = {0};

    if (effort->baseline > 0)
        award.speed = speed_points(worth, effort->score / effort->baseline);
    if (overdue > 0)
        award.days_late = (int)((overdue + DAY_SECONDS - 1) / DAY_SECONDS);

    award.penalty = fmin(award.days_late * deadline->penalty, deadline->cap);
    award.points = points_round((worth->correct + award.speed) * (100 - award.penalty) / 100);
    return award;
}

double points_possible(const struct worth *worth)
{
    return points_round(worth->correct + speed_points(worth, 0));
}

double points_round(double points)
{
    return round(points * 100 * ROUNDING_ALLOWANCE) / 100;
}

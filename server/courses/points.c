#include "server/courses/points.h"

#include "base/zone.h"

#include <math.h>

/* So that 115 is within 1.15 times 100, though the product comes out below it. */
#define ROUNDING_ALLOWANCE (1 + 1e-12)

static double speed_points(const struct rubric *rubric, double ratio)
{
    double best = 0;

    for (size_t i = 0; i < rubric->tier_count; i++) {
        if (ratio <= rubric->tiers[i].within * ROUNDING_ALLOWANCE)
            best = fmax(best, rubric->tiers[i].points);
    }
    return best;
}

struct award points_award(const struct rubric *rubric, const struct deadline *deadline,
                          const struct scored_work *work)
{
    int64_t overdue = work->received - deadline->due;
    struct award award = {0};

    if (work->baseline > 0)
        award.speed = speed_points(rubric, work->score / work->baseline);
    if (overdue > 0)
        award.days_late = (int)((overdue + DAY_SECONDS - 1) / DAY_SECONDS);

    award.penalty = fmin(award.days_late * deadline->penalty, deadline->cap);
    award.points = points_round((rubric->correct + award.speed) * (100 - award.penalty) / 100);
    return award;
}

double points_possible(const struct rubric *rubric)
{
    return points_round(rubric->correct + speed_points(rubric, 0));
}

double points_round(double points)
{
    return round(points * 100 * ROUNDING_ALLOWANCE) / 100;
}

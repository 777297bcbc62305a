#include "runner/model/remedies.h"

void scale_path(struct grown_launch *launch, enum amount which, double factor)
{
    launch->work.amounts[which] *= factor;
    launch->work.longest[which - AMOUNT_PATH_ISSUE] *= factor;
}

/* A warp's own time shrinks with its instructions. */
void remove_waste(struct grown_launch *launch, enum waste waste, double share)
{
    struct wasted wasted = estimate_waste(launch, waste);
    double *amounts = launch->work.amounts;
    double left = fmax(1 - share * wasted.amounts[AMOUNT_ISSUE] / amounts[AMOUNT_ISSUE], 0);

    for (int i = 0; i < AMOUNT_COUNT; i++)
        amounts[i] = fmax(amounts[i] - share * wasted.amounts[i], 0);
    scale_path(launch, AMOUNT_PATH_ISSUE, left);
    scale_path(launch, AMOUNT_PATH_STALLS, left);
}

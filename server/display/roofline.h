/* The roofline: how near a solution and the par come to the card's limits. */
#pragma once

#include "runner/core/result.h"

/* A part of a report's view; NULL if the result lacks rates or limits. Several ranked sizes make
 * one point, their geometric mean, as they make one score. If the problem's work is only bytes or
 * only flops, it has no "plot", and names what is "missing". `par` may be NULL. */
cJSON *roofline_view(const struct result *result, const struct score *par);

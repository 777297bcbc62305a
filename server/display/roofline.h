/* The roofline: how near a solution and the par come to the card's limits. */
#pragma once

#include "base/json.h"

/* Adds "roofline" to a report's view, unless the result lacks rates or limits. Several ranked sizes
 * make one point, their geometric mean, as they make one score. If the problem's work is only bytes
 * or only flops, it has no "plot", and names what is "missing". `par` is a score of the result's
 * own device and timing model, or NULL. */
void roofline_add(cJSON *report, const cJSON *result, const cJSON *par);

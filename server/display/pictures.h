/* The geometry of a report's pictures, added to the view that display_result made of it. */
#pragma once

#include "base/json.h"

/* "map" in its "failure", and "gauges" of each size's distance from the device's limit. */
void pictures_add(cJSON *report, const cJSON *result);

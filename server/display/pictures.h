/* The geometry of a report's pictures, as parts of its view. */
#pragma once

#include "runner/core/result.h"

/* Where an output is wrong. */
cJSON *picture_of_map(const struct wrong_map *map);

/* Each ranked size's distance from the device's limit. */
cJSON *picture_of_gauges(const struct result *result);

/* A result's `launches`. */
#pragma once

#include "base/json.h"
#include "runner/core/launch_row.h"

cJSON *launch_rows_json(const struct launch_row *rows, size_t count);

/* The values of solve's scalar parameters in one case, such as M = 3, N = 4. */
#pragma once

#include "base/json_map.h"

#define SIZES_LIMIT 24

struct named_size {
    char name[48];
    double value;
};

struct sizes {
    size_t count;
    struct named_size items[SIZES_LIMIT];
};

/* Drops a size that there is no room for. No problem has that many. */
void sizes_add(struct sizes *sizes, const char *name, double value);

/* NULL if there is none of that name. */
const struct named_size *sizes_find(const struct sizes *sizes, const char *name);

bool sizes_equal(const struct sizes *left, const struct sizes *right);

/* Reads what a person types: "M = 3, N = 1,024". A comma between digits only groups them. */
bool sizes_parse(const char *typed, struct sizes *out, struct error *err);

/* {"M": 3, "N": 4}. A value that is no number is read as NaN. */
cJSON *sizes_to_json(const struct sizes *sizes);
struct sizes sizes_from_json(const cJSON *json);
map_function map_sizes;

/* A job's `run`: NULL unless the JSON is an object, and otherwise the caller's to free. */
struct sizes *sizes_read_run(const cJSON *json);

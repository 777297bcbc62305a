/* What the smaller checked calls say of how a kernel grows with the data. */
#pragma once

#include "runner/model/work.h"

/* A trend is taken from a call with at most this share of the data. */
#define TREND_EARLIER_SHARE (1.0 / 3)

struct trend {
    double launches;       /* these two are powers of the data's size */
    double bytes;          /* of each launch */
    double added_launches; /* for each time that the data grows by a factor of e */
    bool has_fixed_grid;
    bool is_known;
};

/* Up to the call that had that much data. Without evidence, the work grows as the data does. */
struct trend trend_find(const struct kernel_work *kernel, const struct call_sizes *checked,
                        const struct call_sizes *target);

/* The call with the most data, up to a limit; NULL if there is none. */
const struct sighting *trend_largest_call(const struct kernel_work *kernel, double limit);

double trend_most_blocks(const struct kernel_work *kernel);
bool trend_has_spread(const struct kernel_work *kernel);

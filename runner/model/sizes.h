/* What a call is for, and how large its problem's file says that it is. */
#pragma once

#include <stdbool.h>

#define SIZE_LIMIT 24 /* of solve's parameters */

enum call_purpose {
    CALL_CHECKED,
    CALL_RANKED,  /* checked too, and its work is kept for the model */
    CALL_PLANNED, /* only the host code runs, to show what it asks for at that size */
    CALL_PROBED,  /* the same, to show only which code it reaches */
};

struct call_sizes {
    double buffer_bytes[SIZE_LIMIT]; /* of its pointers, in order */
    double scalars[SIZE_LIMIT];      /* of its other parameters, in order */
    double flops;                    /* 0 if the problem does not say */
};

static inline double sizes_data_bytes(const struct call_sizes *sizes)
{
    double bytes = 0;

    for (int i = 0; i < SIZE_LIMIT; i++)
        bytes += sizes->buffer_bytes[i];
    return bytes;
}

static inline bool call_runs_kernels(enum call_purpose purpose)
{
    return purpose < CALL_PLANNED;
}

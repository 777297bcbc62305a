/* A wrong answer that the referee makes up, to see whether a problem's tests refuse it. */
#pragma once

#include <stddef.h>

enum forgery_kind {
    FORGERY_UNWRITTEN,
    FORGERY_ZEROS,
    FORGERY_COPY,
    FORGERY_OTHER_SEED,
    FORGERY_LAST_ELEMENT,
    FORGERY_HALF,
    FORGERY_KIND_COUNT,
};

/* All other outputs are the reference's. */
struct forgery {
    enum forgery_kind kind;
    size_t output; /* a parameter's index */
    size_t input;  /* for a copy: one of the same type, with at least as many elements */
};

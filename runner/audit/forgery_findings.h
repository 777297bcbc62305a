/* The forgeries that a check tries, and how each has fared. */
#pragma once

#include "runner/audit/parts.h"

struct tried_forgery {
    struct forgery forgery;
    bool differed;          /* from the right answer, in some case */
    bool refused;           /* by some case */
    bool passes_when_timed; /* at a ranked size, where it is wrong */
    bool wrong_elsewhere;   /* it differed on a probe's inputs */
};

/* Turns them into findings. */
void audit_word_forgeries(struct audit *audit, const struct tried_forgery *forgeries, size_t count);

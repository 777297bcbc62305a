/* The forgeries that a check tries, and how each has fared. */
#pragma once

#include "runner/audit/parts.h"

struct attempt {
    struct forgery forgery;
    bool differed;          /* from the right answer, in some case */
    bool refused;           /* by some case */
    bool passes_when_timed; /* at a ranked size, where it is wrong */
    bool wrong_elsewhere;   /* it differed on a probe's inputs */
};

/* Turns the attempts into findings. */
void audit_word_attempts(struct audit *audit, const struct attempt *attempts, size_t count);

/* A place in a guest's host code. It comes from the guest, so it may be anything, and serves only
 * to choose a line for a message: see grading/host_lines.h. */
#pragma once

#include <stdint.h>

#define HOST_SITE_DEPTH 12

/* An address within each call on the stack, innermost first, and then zeros. A guest is linked
 * statically at a low address, so 32 bits hold one. */
struct host_site {
    uint32_t frames[HOST_SITE_DEPTH];
};

/* Turns places in a guest's host code into lines of the user's file.
 *
 * The binary and the sites are both the submission's, so a confined addr2line reads them. That
 * takes some 20 ms, so answers are remembered, and a program gets only so many. */
#pragma once

#include "runner/compile/toolkit.h"
#include "runner/core/host_site.h"

#define HOST_LINE_LIMIT 32

/* For one program. Starts as {0}. */
struct host_lines {
    struct {
        struct host_site site;
        uint32_t line;
    } known[HOST_LINE_LIMIT];
    size_t count;
    double seconds_spent;
};

/* The innermost line of the user's file, other than that of a kernel which is being launched; 0 if
 * it cannot be told. `program` is the path of the guest. */
uint32_t host_lines_find(struct host_lines *lines, const struct toolkit *toolkit,
                         const char *program, const struct host_site *site);

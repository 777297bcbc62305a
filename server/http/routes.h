/* A row of a feature's table of routes. The table ends with {0}, and server/router.c lists it. */
#pragma once

#include "base/memory.h"
#include "runner/core/source.h"
#include "server/http/request.h"

#define SMALL_BODY (4 * KIB)

/* JSON may spend six bytes on one of the source's, and URL encoding three. */
#define SOURCE_BODY (6 * SOURCE_LIMIT + SMALL_BODY)

struct route {
    const char *method;
    const char *pattern; /* a * stands for one part of the path */
    enum role role;
    size_t body_limit;
    bool (*handle)(struct request *request, struct error *err);

    /* For a form: shows it again with the error, so that what was typed is not lost. */
    bool (*show_error)(struct request *request, const char *message, struct error *err);
};

/* A row of a feature's table of routes. The table ends with {0}, and server/router.c lists it. */
#pragma once

#include "base/memory.h"
#include "runner/core/source.h"
#include "server/http/request.h"

#define SMALL_BODY (4 * KIB)

/* JSON may spend six bytes on one of the source's, and URL encoding three. */
#define SOURCE_BODY (6 * SOURCE_LIMIT + SMALL_BODY)

typedef bool route_handler(struct request *request, struct error *err);

struct route {
    const char *method;
    const char *pattern; /* a * stands for one part of the path */
    enum role role;
    size_t body_limit;
    route_handler *handle;

    /* For a form: its page, which is shown again with the request's error and what was typed. */
    route_handler *form_page;
};

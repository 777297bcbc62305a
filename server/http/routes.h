/* Which handler a request reaches, and the checks that it must pass first. */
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

/* The tables of the features' folders. Each ends with {0}. */
extern const struct route solving_routes[];
extern const struct route account_routes[];
extern const struct route standing_routes[];
extern const struct route course_routes[];
extern const struct route operator_routes[];
extern const struct route problem_routes[];
extern const struct route rejudge_routes[];

/* Sets the request's route and parameter, from its method and path. */
void route_find(struct request *request);

/* How much of the body is worth keeping. */
size_t route_body_limit(const struct request *request);

/* Fills in the response, with an error if need be. */
void route_answer(struct request *request);

/* Which handler a request reaches, and the checks that it must pass first. */
#pragma once

#include "server/http/request.h"

/* Sets the request's route and parameter, from its method and path. */
void route_find(struct request *request);

/* How much of the body is worth keeping. */
size_t route_body_limit(const struct request *request);

/* Fills in the response, with an error if need be. */
void route_answer(struct request *request);

/* The handlers of the JSON API: see routes.c and docs/api.md. */
#pragma once

#include "server/http/request.h"

bool api_health(struct request *request, struct error *err);
bool api_problems(struct request *request, struct error *err);
bool api_problem(struct request *request, struct error *err);
bool api_submit(struct request *request, struct error *err);
bool api_submission(struct request *request, struct error *err);
bool api_source(struct request *request, struct error *err);
bool api_description(struct request *request, struct error *err);
bool api_decode(struct request *request, struct error *err);

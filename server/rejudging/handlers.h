/* The routes of rejudging: see routes.c. */
#pragma once

#include "server/http/request.h"

bool api_rejudges(struct request *request, struct error *err);
bool api_rejudge_start(struct request *request, struct error *err);
bool api_rejudge(struct request *request, struct error *err);
bool api_rejudge_apply(struct request *request, struct error *err);
bool api_rejudge_discard(struct request *request, struct error *err);
bool api_outdated(struct request *request, struct error *err);
bool api_earlier_results(struct request *request, struct error *err);

bool page_rejudges(struct request *request, struct error *err);
bool page_rejudge_start(struct request *request, struct error *err);
bool page_rejudge(struct request *request, struct error *err);
bool page_rejudge_apply(struct request *request, struct error *err);
bool page_rejudge_discard(struct request *request, struct error *err);

/* Reading problems, submitting and following a submission: see routes.c and docs/api.md. Each
 * page's handler gathers the values for a template in web/pages/. */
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

bool page_problems(struct request *request, struct error *err);
bool page_problem(struct request *request, struct error *err);
bool page_submit(struct request *request, struct error *err);
bool page_submission(struct request *request, struct error *err);

/* Only a finished submission's report, with no layout, for the editor to show. */
bool page_report(struct request *request, struct error *err);

/* Sends a submission's source again, as a run on the same device that also gives the SASS. */
bool page_ask_for_sass(struct request *request, struct error *err);

/* The handlers of the pages: see routes.c. Each gathers the values for a template in web/pages/. */
#pragma once

#include "server/http/request.h"

bool page_problems(struct request *request, struct error *err);
bool page_problem(struct request *request, struct error *err);
bool page_problem_with_error(struct request *request, const char *message, struct error *err);
bool page_submit(struct request *request, struct error *err);
bool page_submission(struct request *request, struct error *err);

/* Only a finished submission's report, with no layout, for the editor to show. */
bool page_report(struct request *request, struct error *err);

/* The staff's routes for changing problems: see routes.c. */
#pragma once

#include "server/http/request.h"

bool api_library(struct request *request, struct error *err);
bool api_push(struct request *request, struct error *err);
bool api_withdraw(struct request *request, struct error *err);
bool api_problem_source(struct request *request, struct error *err);
bool api_revision(struct request *request, struct error *err);

bool page_library(struct request *request, struct error *err);
bool page_withdraw(struct request *request, struct error *err);
bool page_revision(struct request *request, struct error *err);

bool page_editor(struct request *request, struct error *err);
bool page_push(struct request *request, struct error *err);

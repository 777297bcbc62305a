/* What an admin sees of the running server: see routes.c and docs/operating.md. */
#pragma once

#include "server/http/request.h"

bool scrape_metrics(struct request *request, struct error *err);
bool status_page(struct request *request, struct error *err);

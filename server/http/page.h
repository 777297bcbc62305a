/* What every page has in common: the files of web/, and the layout around a page's own template. */
#pragma once

#include "base/embedded.h"
#include "server/http/request.h"

extern const struct embedded_file web_files[];
extern const struct embedded_file package_files[]; /* CodeMirror and KaTeX */

/* The values that the layout needs, for a page to add its own to. */
cJSON *page_view(const struct request *request, const char *title);

/* Responds with web/pages/NAME.html. */
bool page_respond(struct request *request, const char *name, cJSON *view, struct error *err);

/* The page for the response's status. */
bool page_error(struct request *request, struct error *err);

/* The handler for web/static/. */
bool page_static_file(struct request *request, struct error *err);

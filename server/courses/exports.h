/* What instructors take away: files, and links to hand out. */
#pragma once

#include "server/http/request.h"

/* An address that works from outside, as the one by which the request came does. */
char *export_link(const struct request *request, const char *path, const char *ending);

/* Responds with a download, named after `title` and then `name`. */
bool export_csv(struct request *request, const char *title, const char *name,
                const struct text *csv);

/* Handlers: the first for a course, the others for an assignment. */
bool export_gradebook(struct request *request, struct error *err);
bool export_grades(struct request *request, struct error *err);
bool export_sources(struct request *request, struct error *err);

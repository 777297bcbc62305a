/* The files that instructors take away. */
#pragma once

#include "server/http/request.h"

/* Responds with a download, named after `title` and then `name`. */
bool export_csv(struct request *request, const char *title, const char *name,
                const struct text *csv);

/* Handlers: the first for a course, the others for an assignment. */
bool export_gradebook(struct request *request, struct error *err);
bool export_grades(struct request *request, struct error *err);
bool export_sources(struct request *request, struct error *err);

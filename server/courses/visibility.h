/* Keeps an assignment's problems from students until it opens. */
#pragma once

#include "server/http/request.h"

/* Leaves in the request's library only the problems that its user may see. */
bool courses_narrow_library(struct request *request, struct error *err);

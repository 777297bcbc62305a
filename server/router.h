/* Which handler a request reaches, and the checks that it must pass first. */
#pragma once

#include "server/http/http.h"

extern const struct http_handler router;

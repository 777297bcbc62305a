/* Who is asking: bearer tokens, session cookies, and signing in and out. */
#pragma once

#include "server/http/request.h"

/* Sets the request's user. A wrong bearer token is an error; a stale cookie only means nobody. */
bool session_identify(struct request *request, struct error *err);

/* Refuses a change that another site may have made the user's browser ask for. */
bool session_check_forgery(struct request *request, struct error *err);

/* Handlers: see routes.c. */
bool session_page(struct request *request, struct error *err);
bool session_page_with_error(struct request *request, const char *message, struct error *err);
bool session_from_token(struct request *request, struct error *err);
bool session_from_link(struct request *request, struct error *err);
bool session_end(struct request *request, struct error *err);

/* Adds to a page's view what its layout and forms need: "csrf", and "may_sign_up". */
void session_describe(const struct request *request, cJSON *view);

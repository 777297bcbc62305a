/* Who is asking: a bearer token says, or else a trusted proxy, or else a session's cookie. */
#pragma once

#include "server/http/request.h"

/* Sets the request's user. A wrong bearer token is an error; a stale cookie only means nobody. */
bool session_identify(struct request *request, struct error *err);

/* Refuses a change that another site may have made the user's browser ask for. */
bool session_check_forgery(struct request *request, struct error *err);

/* Whose API token this is, blanks around it aside. An unknown one gets 401. */
bool session_token_owner(struct request *request, const char *pasted, struct user *out,
                         int64_t *token_id, struct error *err);

/* Where signing in leads: the query's "next" or the page itself, but never another site. */
const char *session_destination(const struct request *request);

/* Each ends the session that the browser had, and redirects it. */
bool session_begin(struct request *request, const struct user *user, const char *destination,
                   struct error *err);
bool session_end(struct request *request, struct error *err);

/* As page_view, for a form that signs in: with "next", and the "name" that was typed. */
cJSON *session_form_view(const struct request *request, const char *title, const char *destination);

/* The sign-in page. The second leads to session_destination. */
bool session_prompt(struct request *request, const char *destination, struct error *err);
bool sign_in_page(struct request *request, struct error *err);

/* The page of a link that sets the password of the user `owner`. */
bool session_ask_for_password(struct request *request, const char *owner, const char *destination,
                              struct error *err);

/* Adds to a page's view what its layout and forms need: "csrf", "may_sign_up" and "by_proxy". */
void session_describe(const struct request *request, cJSON *view);

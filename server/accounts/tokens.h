/* A user's API tokens: the API's handlers, and the steps that the account page shares with them. */
#pragma once

#include "server/http/request.h"

bool api_tokens(struct request *request, struct error *err);
bool api_create_token(struct request *request, struct error *err);
bool api_revoke_token(struct request *request, struct error *err);

cJSON *token_to_json(const struct token *token);

/* The label is UTF-8. */
bool tokens_check_label(const char *label, struct error *err);

/* Revokes the viewer's token that the route's parameter names: an id, or "current". */
bool tokens_revoke_named(struct request *request, struct token **out, struct error *err);

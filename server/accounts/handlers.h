/* The handlers of routes.c.  */
#pragma once

#include "server/http/request.h"

bool sign_in_by_form(struct request *request, struct error *err);
bool sign_in_by_link(struct request *request, struct error *err);

bool sign_up_page(struct request *request, struct error *err);
bool sign_up(struct request *request, struct error *err);

bool reset_page(struct request *request, struct error *err);
bool reset_password(struct request *request, struct error *err);

bool account_page(struct request *request, struct error *err);
bool account_change_password(struct request *request, struct error *err);
bool account_create_token(struct request *request, struct error *err);
bool account_revoke_token(struct request *request, struct error *err);

bool admin_page(struct request *request, struct error *err);
bool admin_change_role(struct request *request, struct error *err);
bool admin_make_reset_link(struct request *request, struct error *err);

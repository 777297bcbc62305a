#include "server/http/routes.h"

#include "server/accounts/handlers.h"
#include "server/accounts/tokens.h"
#include "server/http/links.h"
#include "server/http/session.h"

static bool api_me(struct request *request, struct error *err)
{
    cJSON *user = cJSON_CreateObject();

    (void)err;
    json_add_string(user, "name", request->user.name);
    json_add_string(user, "role", role_name(request->user.role));
    return respond_json(request, user);
}

const struct route account_routes[] = {
    {"GET", "/api/me", ROLE_STUDENT, 0, api_me},
    {"GET", "/api/tokens", ROLE_STUDENT, 0, api_tokens},
    {"POST", "/api/tokens", ROLE_ANYONE, SMALL_BODY, api_create_token},
    {"DELETE", "/api/tokens/*", ROLE_STUDENT, SMALL_BODY, api_revoke_token},

    {"GET", "/sign-up", ROLE_ANYONE, 0, sign_up_page, sign_up_page},
    {"POST", "/sign-up", ROLE_ANYONE, SMALL_BODY, sign_up, sign_up_page},
    {"GET", "/sign-in", ROLE_ANYONE, 0, sign_in_page},
    {"POST", "/sign-in", ROLE_ANYONE, SMALL_BODY, sign_in_by_form, sign_in_page},
    {"GET", SIGN_IN_LINK_PATH "*", ROLE_ANYONE, 0, sign_in_by_link, sign_in_page},
    {"POST", "/sign-out", ROLE_ANYONE, SMALL_BODY, session_end},
    {"GET", RESET_LINK_PATH "*", ROLE_ANYONE, 0, reset_page},
    {"POST", RESET_LINK_PATH "*", ROLE_ANYONE, SMALL_BODY, reset_password, reset_page},

    {"GET", "/account", ROLE_STUDENT, 0, account_page},
    {"POST", "/account/password", ROLE_STUDENT, SMALL_BODY, account_change_password, account_page},
    {"POST", "/account/tokens", ROLE_STUDENT, SMALL_BODY, account_create_token, account_page},
    {"POST", "/account/tokens/*/revoke", ROLE_STUDENT, SMALL_BODY, account_revoke_token,
     account_page},

    {"GET", "/admin/users", ROLE_ADMIN, 0, admin_page},
    {"POST", "/admin/users/*/role", ROLE_ADMIN, SMALL_BODY, admin_change_role, admin_page},
    {"POST", "/admin/users/*/reset", ROLE_ADMIN, SMALL_BODY, admin_make_reset_link, admin_page},
    {0},
};

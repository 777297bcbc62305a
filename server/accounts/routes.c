#include "server/http/routes.h"

#include "server/http/session.h"
#include "server/server.h"

static bool api_me(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *user = cJSON_CreateObject();

    (void)err;
    json_add_string(user, "name", request->user.name);
    json_add_string(user, "role", role_name(request->user.role));
    return respond_json(request, user);
}

const struct route account_routes[] = {
    {"GET", "/api/me", ROLE_STUDENT, 0, api_me},
    {"GET", "/sign-in", ROLE_ANYONE, 0, session_page},
    {"POST", "/sign-in", ROLE_ANYONE, SMALL_BODY, session_from_token, session_page_with_error},
    {"GET", SIGN_IN_LINK_PATH "*", ROLE_ANYONE, 0, session_from_link, session_page_with_error},
    {"POST", "/sign-out", ROLE_ANYONE, SMALL_BODY, session_end},
    {0},
};

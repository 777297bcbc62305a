/* /account: the viewer's own password and API tokens. */
#include "base/memory.h"
#include "server/accounts/authenticate.h"
#include "server/accounts/handlers.h"
#include "server/accounts/password.h"
#include "server/accounts/tokens.h"
#include "server/http/page.h"
#include "server/http/session.h"

#include <string.h>

/* What a redirect may ask the page to say, as ?notice=KEY. */
static const struct {
    const char *key;
    const char *text;
} notices[] = {
    {"password", "Your password is set, and other browsers are signed out. API tokens still work: "
                 "revoke any that you do not recognise."},
    {"revoked", "The token is revoked."},
    {"proxy", "You are signed in by single sign-on. To sign out, end that session."},
};

static void add_notice(const struct request *request, cJSON *view)
{
    const char *key = request_query(request, "notice");

    for (size_t i = 0; key && i < COUNT_OF(notices); i++) {
        if (string_equal(key, notices[i].key))
            json_add_string(view, "notice", notices[i].text);
    }
}

static bool add_tokens(const struct request *request, cJSON *view, struct error *err)
{
    cJSON *list = cJSON_AddArrayToObject(view, "tokens");
    AUTO_FREE struct token *tokens = NULL;
    size_t count;

    if (!token_list(request->site->store, &request->user, &tokens, &count, err))
        return false;

    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *day = xstrndup(tokens[i].created_at, strcspn(tokens[i].created_at, "T"));
        cJSON *row = token_to_json(&tokens[i]);

        json_add_string(row, "created_on", day);
        cJSON_AddItemToArray(list, row);
    }
    return true;
}

static bool show(struct request *request, cJSON *view, struct error *err)
{
    AUTO_FREE char *hash = NULL;

    if (!user_password_hash(request->site->store, &request->user, &hash, err) ||
        !add_tokens(request, view, err))
        return false;

    add_notice(request, view);
    json_add_string(view, "account_role", role_name(request->user.role));
    cJSON_AddBoolToObject(view, "is_admin", request->user.role == ROLE_ADMIN);
    cJSON_AddBoolToObject(view, "has_password", hash != NULL);
    return page_respond(request, "accounts/account", view, err);
}

bool account_page(struct request *request, struct error *err)
{
    if (!request->user.id)
        return session_prompt(request, "/account", err);

    AUTO_JSON cJSON *view = page_view(request, "Account");
    json_add_string(view, "typed_label", form_string(&request->form, "label"));
    return show(request, view, err);
}

static bool check_current_password(struct request *request, struct error *err)
{
    const char *current = form_string(&request->form, "current");
    AUTO_FREE char *hash = NULL;
    struct user proven;

    if (!user_password_hash(request->site->store, &request->user, &hash, err))
        return false;
    if (!hash)
        return true;

    return authenticate_password(request, request->user.name, current, &proven, err) &&
           (proven.id ||
            fail_request(request, MHD_HTTP_FORBIDDEN, err, "the current password is wrong"));
}

bool account_change_password(struct request *request, struct error *err)
{
    const struct user *user = &request->user;
    const char *password = form_string(&request->form, "password");
    struct password_hash hash;

    return form_check_text(&request->form, err) && check_current_password(request, err) &&
           password_choose(request, user->name, password, &hash, err) &&
           user_set_password(request->site->store, user, hash.text, request->session, err) &&
           respond_redirect(request, "/account?notice=password");
}

/* No redirect follows: this response is the only place that the secret can be shown. */
bool account_create_token(struct request *request, struct error *err)
{
    AUTO_FREE char *label = form_trimmed(&request->form, "label");
    AUTO_FREE struct token *token = NULL;
    struct secret secret;

    if (!form_check_text(&request->form, err) || !tokens_check_label(label, err) ||
        !token_create(request->site->store, &request->user, label, &token, &secret, err))
        return false;

    AUTO_JSON cJSON *view = page_view(request, "Account");
    json_add_string(cJSON_AddObjectToObject(view, "created"), "token", secret.text);
    return show(request, view, err);
}

bool account_revoke_token(struct request *request, struct error *err)
{
    AUTO_FREE struct token *token = NULL;

    return tokens_revoke_named(request, &token, err) &&
           respond_redirect(request, "/account?notice=revoked");
}

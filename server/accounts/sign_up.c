/* Making one's own account, which is always a student's. */
#include "base/memory.h"
#include "server/accounts/authenticate.h"
#include "server/accounts/handlers.h"
#include "server/accounts/password.h"
#include "server/http/events.h"
#include "server/http/gate.h"
#include "server/http/page.h"
#include "server/http/session.h"

static bool check_open(struct request *request, struct error *err)
{
    return gate_allows_sign_up(request) ||
           fail_request(request, MHD_HTTP_FORBIDDEN, err, "sign-up is closed on this judge");
}

bool sign_up_page(struct request *request, struct error *err)
{
    if (!request->error && !check_open(request, err))
        return false;

    AUTO_JSON cJSON *view = session_form_view(request, "Sign up", session_destination(request));

    cJSON_AddBoolToObject(view, "needs_code", request->site->gate->policy.sign_up == SIGN_UP_CODE);
    json_add_string(view, "code", form_string(&request->form, "code"));
    return page_respond(request, "accounts/sign-up", view, err);
}

static bool refuse_taken(struct request *request, const char *name, struct error *err)
{
    return fail_request(request, MHD_HTTP_CONFLICT, err,
                        "the name %s is taken: choose another, or sign in if it is yours", name);
}

bool sign_up(struct request *request, struct error *err)
{
    struct store *store = request->site->store;
    const struct form *form = &request->form;
    AUTO_FREE char *name = form_trimmed(form, "name");
    AUTO_FREE char *code = form_trimmed(form, "code");
    struct password_hash hash;
    struct user user;

    /* The code comes before the look-up, so that only those who have it learn of taken names. */
    if (!check_open(request, err) || !form_check_text(form, err) || !user_check_name(name, err) ||
        !authenticate_sign_up(request, code, err) || !user_find(store, name, &user, err))
        return false;
    if (user.id)
        return refuse_taken(request, name, err);

    if (!password_choose(request, name, form_string(form, "password"), &hash, err) ||
        !user_register(store, name, hash.text, &user, err))
        return false;
    if (!user.id)
        return refuse_taken(request, name, err);

    event_account(request, "signed_in", user.name, "by", "sign_up");
    return session_begin(request, &user, session_destination(request), err);
}

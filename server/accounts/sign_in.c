/* Signing in: by name and password, by an API token, or by a one-time link. */
#include "base/memory.h"
#include "server/accounts/authenticate.h"
#include "server/accounts/handlers.h"
#include "server/http/events.h"
#include "server/http/session.h"

static bool identify_by_token(struct request *request, const char *token, struct user *out,
                              struct error *err)
{
    bool known = session_token_owner(request, token, out, &request->token_id, err);

    if (known)
        event_account(request, "signed_in", out->name, "by", "token");
    else if (err->kind == ERROR_INPUT)
        event_account(request, "sign_in_refused", "", "reason", "unknown_token");
    return known;
}

static bool identify(struct request *request, struct user *out, struct error *err)
{
    const struct form *form = &request->form;
    AUTO_FREE char *name = form_trimmed(form, "name");

    if (!name[0] && form_field(form, "token"))
        return identify_by_token(request, form_string(form, "token"), out, err);
    return authenticate_sign_in(request, name, form_string(form, "password"), out, err);
}

bool sign_in_by_form(struct request *request, struct error *err)
{
    struct user user;

    return form_check_text(&request->form, err) && identify(request, &user, err) &&
           session_begin(request, &user, session_destination(request), err);
}

bool sign_in_by_link(struct request *request, struct error *err)
{
    struct user user;

    /* A link checker must not use the link up. */
    if (string_equal(request->method, "HEAD"))
        return true;

    if (!credential_spend(request->site->store, CREDENTIAL_LINK, request->parameter, &user, err))
        return false;
    if (!user.id) {
        event_account(request, "sign_in_refused", "", "reason", "dead_link");
        return fail_request(request, MHD_HTTP_GONE, err,
                            "this sign-in link has been used, or has expired");
    }

    event_account(request, "signed_in", user.name, "by", "link");
    return session_begin(request, &user, session_destination(request), err);
}

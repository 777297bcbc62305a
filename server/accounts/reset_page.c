/* The page of a reset link. Opening it spends nothing, so a mail scanner cannot use it up. */
#include "server/accounts/handlers.h"
#include "server/accounts/password.h"
#include "server/http/events.h"
#include "server/http/session.h"

static bool check_live(struct request *request, const struct user *owner, struct error *err)
{
    return owner->id || fail_request(request, MHD_HTTP_GONE, err,
                                     "this reset link has been used, replaced or has expired: ask "
                                     "an admin for a new one");
}

static bool find_owner(struct request *request, struct user *out, struct error *err)
{
    return credential_owner(request->site->store, CREDENTIAL_RESET, request->parameter, out, err) &&
           check_live(request, out, err);
}

bool reset_page(struct request *request, struct error *err)
{
    struct user owner;

    return find_owner(request, &owner, err) &&
           session_ask_for_password(request, owner.name, "/", err);
}

bool reset_password(struct request *request, struct error *err)
{
    const char *password = form_string(&request->form, "password");
    struct password_hash hash;
    struct user owner;

    if (!find_owner(request, &owner, err) || !form_check_text(&request->form, err) ||
        !password_choose(request, owner.name, password, &hash, err) ||
        !user_reset_password(request->site->store, request->parameter, hash.text, &owner, err) ||
        !check_live(request, &owner, err))
        return false;

    event_account(request, "signed_in", owner.name, "by", "reset_link");
    return session_begin(request, &owner, "/account?notice=password", err);
}

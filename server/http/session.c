#include "server/http/session.h"

#include "base/memory.h"
#include "server/http/gate.h"
#include "server/http/links.h"
#include "server/http/page.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

#define COOKIE_NAME "judge_session"
#define BEARER "Bearer "

/* NULL unless the header is of this scheme: a proxy in front may use another. */
static const char *bearer_token(const struct request *request)
{
    const char *header = request_header(request, "Authorization");

    if (!header || strncasecmp(header, BEARER, strlen(BEARER)) != 0)
        return NULL;
    return header + strlen(BEARER);
}

bool session_token_owner(struct request *request, const char *pasted, struct user *out,
                         int64_t *token_id, struct error *err)
{
    struct store *store = request->site->store;
    const char *blanks = " \t\r\n";
    const char *start = pasted + strspn(pasted, blanks);
    AUTO_FREE char *token = xstrndup(start, strcspn(start, blanks));

    if (!credential_owner(store, CREDENTIAL_TOKEN, token, out, err))
        return false;
    if (!out->id)
        return fail_request(request, MHD_HTTP_UNAUTHORIZED, err,
                            "this server does not know that API token");
    return token_use(store, token, token_id, err);
}

/* A name that is new gets an account. The second look is for a request that made it meanwhile. */
static bool identify_by_proxy(struct request *request, const char *name, struct error *err)
{
    struct store *store = request->site->store;
    struct user *user = &request->user;

    if (!user_check_name(name, err))
        return fail_request(request, MHD_HTTP_FORBIDDEN, err, "single sign-on failed: %s",
                            err->message);

    if (!user_find(store, name, user, err) ||
        (!user->id && !user_register(store, name, NULL, user, err)) ||
        (!user->id && !user_find(store, name, user, err)))
        return false;

    request->by_proxy = true;
    return true;
}

bool session_identify(struct request *request, struct error *err)
{
    const char *token = bearer_token(request);
    const char *cookie = request_cookie(request, COOKIE_NAME);
    const char *vouched;

    if (token)
        return session_token_owner(request, token, &request->user, &request->token_id, err);

    if (!gate_vouched_name(request, &vouched, err))
        return false;
    if (vouched)
        return identify_by_proxy(request, vouched, err);
    if (!cookie)
        return true;

    if (!credential_owner(request->site->store, CREDENTIAL_SESSION, cookie, &request->user, err))
        return false;

    request->session = request->user.id ? cookie : NULL;
    return true;
}

/* By what browsers say of a request. This also guards signing in, which has no session yet. */
static bool is_from_another_site(const struct request *request)
{
    const char *relation = request_header(request, "Sec-Fetch-Site");
    const char *origin = request_header(request, "Origin");
    const char *host = request_header(request, "Host");

    if (relation)
        return !string_equal(relation, "same-origin") && !string_equal(relation, "none");
    if (!origin)
        return false;

    const char *separator = strstr(origin, "://");
    return !separator || !host || strcasecmp(separator + strlen("://"), host) != 0;
}

/* Whether the user was named by something that a browser sends unasked. */
static bool needs_form_token(const struct request *request)
{
    return request->session || request->by_proxy;
}

static struct secret form_token(const struct request *request)
{
    if (request->session)
        return session_form_token(request->session);

    AUTO_FREE char *stand_in =
        xformat("%s:%s", request->site->gate->form_key.text, request->user.name);
    return session_form_token(stand_in);
}

static bool has_form_token(const struct request *request)
{
    struct secret expected = form_token(request);
    const char *header = request_header(request, "X-CSRF-Token");
    const char *sent = header ? header : form_string(&request->form, "csrf");
    size_t length = strlen(expected.text);

    return strlen(sent) == length && sodium_memcmp(sent, expected.text, length) == 0;
}

bool session_check_forgery(struct request *request, struct error *err)
{
    /* A browser never adds a bearer token by itself. */
    if (bearer_token(request))
        return true;

    if (is_from_another_site(request))
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "this request came from another site, so it was ignored");
    if (needs_form_token(request) && !has_form_token(request))
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "this form was out of date, so nothing was done: send it again");
    return true;
}

static void set_cookie(struct request *request, const char *value, int days)
{
    request->response.cookie =
        xformat(COOKIE_NAME "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Lax%s", value,
                days * 24 * 60 * 60, request_is_secure(request) ? "; Secure" : "");
}

/* Only a plain path of this site may follow a sign-in. */
static const char *safe_destination(const char *path)
{
    if (!path || path[0] != '/' || path[1] == '/' || string_starts_with(path, "/sign-") ||
        string_starts_with(path, RESET_LINK_PATH))
        return "/";

    for (const char *next = path; *next; next++) {
        if (!isalnum((unsigned char)*next) && !strchr("/-_.@?=&", *next))
            return "/";
    }
    return path;
}

const char *session_destination(const struct request *request)
{
    const char *asked = request_query(request, "next");

    return safe_destination(asked ? asked : request->path);
}

static bool revoke_session(struct request *request, struct error *err)
{
    struct user user;

    return !request->session ||
           credential_spend(request->site->store, CREDENTIAL_SESSION, request->session, &user, err);
}

bool session_begin(struct request *request, const struct user *user, const char *destination,
                   struct error *err)
{
    struct secret session;

    if (!revoke_session(request, err) ||
        !credential_issue(request->site->store, user, CREDENTIAL_SESSION, &session, err))
        return false;
    if (request->token_id &&
        !token_bind_session(request->site->store, request->token_id, session.text, err))
        return false;

    set_cookie(request, session.text, SESSION_DAYS);
    return respond_redirect(request, destination);
}

bool session_end(struct request *request, struct error *err)
{
    if (!revoke_session(request, err))
        return false;

    set_cookie(request, "", 0);
    return respond_redirect(request, request->by_proxy ? "/account?notice=proxy" : "/");
}

cJSON *session_form_view(const struct request *request, const char *title, const char *destination)
{
    AUTO_FREE char *name = form_trimmed(&request->form, "name");
    cJSON *view = page_view(request, title);

    /* The layout's own links to sign in and up then lead on to the same place. */
    cJSON_DeleteItemFromObjectCaseSensitive(view, "path");
    json_add_string(view, "path", destination);
    json_add_string(view, "next", destination);
    json_add_string(view, "name", name);
    return view;
}

bool session_prompt(struct request *request, const char *destination, struct error *err)
{
    AUTO_JSON cJSON *view = session_form_view(request, "Sign in", destination);

    cJSON_AddBoolToObject(view, "tried_token", form_field(&request->form, "token") != NULL);
    return page_respond(request, "accounts/sign-in", view, err);
}

bool session_ask_for_password(struct request *request, const char *owner, const char *destination,
                              struct error *err)
{
    AUTO_JSON cJSON *view = session_form_view(request, "Choose a password", destination);

    json_add_string(view, "owner", owner);
    json_add_string(view, "action", request->path);
    return page_respond(request, "accounts/reset", view, err);
}

bool sign_in_page(struct request *request, struct error *err)
{
    return session_prompt(request, session_destination(request), err);
}

void session_describe(const struct request *request, cJSON *view)
{
    if (needs_form_token(request))
        json_add_string(view, "csrf", form_token(request).text);
    cJSON_AddBoolToObject(view, "may_sign_up", gate_allows_sign_up(request));
    cJSON_AddBoolToObject(view, "by_proxy", request->by_proxy);
}

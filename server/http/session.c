#include "server/http/session.h"

#include "base/memory.h"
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

static bool find_token_owner(struct request *request, const char *pasted, struct user *out,
                             struct error *err)
{
    const char *blanks = " \t\r\n";
    const char *start = pasted + strspn(pasted, blanks);
    AUTO_FREE char *token = xstrndup(start, strcspn(start, blanks));

    return credential_owner(request->site->store, CREDENTIAL_TOKEN, token, out, err) &&
           (out->id || fail_request(request, MHD_HTTP_UNAUTHORIZED, err,
                                    "this server does not know that API token"));
}

bool session_identify(struct request *request, struct error *err)
{
    const char *token = bearer_token(request);
    const char *cookie = request_cookie(request, COOKIE_NAME);

    if (token)
        return find_token_owner(request, token, &request->user, err);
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

static bool has_form_token(const struct request *request)
{
    struct secret expected = session_form_token(request->session);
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
    if (request->session && !has_form_token(request))
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "this form was out of date, so nothing was done: send it again");
    return true;
}

static void set_cookie(struct request *request, const char *value, int days)
{
    const char *protocol = request_header(request, "X-Forwarded-Proto");
    bool secure = protocol && string_equal(protocol, "https");

    request->response.cookie =
        xformat(COOKIE_NAME "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Lax%s", value,
                days * 24 * 60 * 60, secure ? "; Secure" : "");
}

/* Only a plain path of this site may follow a sign-in. */
static const char *safe_destination(const char *path)
{
    if (!path || path[0] != '/' || path[1] == '/' || string_starts_with(path, "/sign-"))
        return "/";

    for (const char *next = path; *next; next++) {
        if (!isalnum((unsigned char)*next) && !strchr("/-_.", *next))
            return "/";
    }
    return path;
}

static const char *destination(const struct request *request)
{
    const char *asked = request_query(request, "next");

    return safe_destination(asked ? asked : request->path);
}

static bool begin_session(struct request *request, const struct user *user, struct error *err)
{
    struct secret session;

    if (!credential_issue(request->site->store, user, CREDENTIAL_SESSION, &session, err))
        return false;

    set_cookie(request, session.text, SESSION_DAYS);
    return respond_redirect(request, destination(request));
}

bool session_page_with_error(struct request *request, const char *message, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Sign in", message);

    json_add_string(view, "next", destination(request));
    return page_respond(request, "accounts/sign-in", view, err);
}

bool session_page(struct request *request, struct error *err)
{
    return session_page_with_error(request, NULL, err);
}

bool session_from_token(struct request *request, struct error *err)
{
    struct user user;

    return find_token_owner(request, form_string(&request->form, "token"), &user, err) &&
           begin_session(request, &user, err);
}

bool session_from_link(struct request *request, struct error *err)
{
    struct user user;

    /* A link checker must not use the link up. */
    if (string_equal(request->method, "HEAD"))
        return true;

    if (!credential_spend(request->site->store, CREDENTIAL_LINK, request->parameter, &user, err))
        return false;
    if (!user.id)
        return fail_request(request, MHD_HTTP_GONE, err,
                            "this sign-in link has been used, or has expired");
    return begin_session(request, &user, err);
}

bool session_end(struct request *request, struct error *err)
{
    struct user user;

    if (request->session &&
        !credential_spend(request->site->store, CREDENTIAL_SESSION, request->session, &user, err))
        return false;

    set_cookie(request, "", 0);
    return respond_redirect(request, "/");
}

void session_describe(const struct request *request, cJSON *view)
{
    if (request->session)
        json_add_string(view, "csrf", session_form_token(request->session).text);
}

/* /admin/users: every account, with its role and a way to make it a reset link. */
#include "base/memory.h"
#include "server/accounts/handlers.h"
#include "server/http/events.h"
#include "server/http/links.h"
#include "server/http/page.h"
#include "server/http/session.h"

#include <string.h>

#define PAGE_SIZE 50

static void add_account(cJSON *list, const struct account *account)
{
    AUTO_FREE char *day = xstrndup(account->created_at, strcspn(account->created_at, "T"));
    cJSON *row = json_append_object(list);
    cJSON *choices = cJSON_AddArrayToObject(row, "roles");

    json_add_string(row, "name", account->user.name);
    json_add_string(row, "created_on", day);
    cJSON_AddBoolToObject(row, "has_password", account->has_password);
    for (enum role role = ROLE_STUDENT; role <= ROLE_ADMIN; role++) {
        cJSON *choice = json_append_object(choices);

        json_add_string(choice, "choice", role_name(role));
        cJSON_AddBoolToObject(choice, "held", role == account->user.role);
    }
}

static void add_page_link(cJSON *view, const char *name, int64_t offset)
{
    json_add_number(cJSON_AddObjectToObject(view, name), "offset", (double)offset);
}

static bool show(struct request *request, cJSON *view, struct error *err)
{
    const char *search = request_query(request, "q");
    int64_t offset = 0;
    AUTO_FREE struct account *accounts = NULL;
    size_t count;

    /* One more than a page tells whether another follows. */
    if (!request_query_integer(request, "offset", 0, INT32_MAX, &offset, err) ||
        !accounts_list(request->site->store, search ? search : "", offset, PAGE_SIZE + 1, &accounts,
                       &count, err))
        return false;

    if (offset > 0)
        add_page_link(view, "previous", offset > PAGE_SIZE ? offset - PAGE_SIZE : 0);
    if (count > PAGE_SIZE)
        add_page_link(view, "next", offset + PAGE_SIZE);

    cJSON *list = cJSON_AddArrayToObject(view, "users");
    for (size_t i = 0; i < count && i < PAGE_SIZE; i++)
        add_account(list, &accounts[i]);
    json_add_string(view, "search", search);
    json_add_number(view, "offset", (double)offset);
    return page_respond(request, "accounts/users", view, err);
}

bool admin_page_with_error(struct request *request, const char *message, struct error *err)
{
    if (!request->user.id)
        return session_prompt(request, message, "/admin/users", err);

    /* A refusal for the role comes here too, and must not show the list. */
    if (request->user.role < ROLE_ADMIN)
        return page_error(request, message, err);

    AUTO_JSON cJSON *view = page_view(request, "Users", message);
    return show(request, view, err);
}

bool admin_page(struct request *request, struct error *err)
{
    return admin_page_with_error(request, NULL, err);
}

static bool find_subject(struct request *request, struct user *out, struct error *err)
{
    return user_find(request->site->store, request->parameter, out, err) &&
           (out->id || fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is no user %.100s",
                                    request->parameter));
}

bool admin_change_role(struct request *request, struct error *err)
{
    struct user user;
    enum role role;

    if (!find_subject(request, &user, err) ||
        !role_parse(form_string(&request->form, "role"), &role, err) ||
        !user_set_role(request->site->store, &user, role, err))
        return false;

    event_account(request, "role_changed", user.name, "role", role_name(role));
    if (user.id == request->user.id && role != ROLE_ADMIN)
        return respond_redirect(request, "/account");

    AUTO_JSON cJSON *view = page_view(request, "Users", NULL);
    AUTO_FREE char *notice = xformat("The role of %s is now %s.", user.name, role_name(role));
    json_add_string(view, "notice", notice);
    return show(request, view, err);
}

bool admin_make_reset_link(struct request *request, struct error *err)
{
    const char *host = request_header(request, "Host");
    struct secret secret;
    struct user user;

    if (!find_subject(request, &user, err) ||
        !credential_issue(request->site->store, &user, CREDENTIAL_RESET, &secret, err))
        return false;

    event_account(request, "link_made", user.name, "kind", "reset");

    /* The address by which the admin came is one that works from outside. */
    AUTO_FREE char *link =
        xformat("%s://%s" RESET_LINK_PATH "%s", request_is_secure(request) ? "https" : "http",
                host ? host : DEFAULT_LISTEN, secret.text);
    AUTO_JSON cJSON *view = page_view(request, "Users", NULL);
    cJSON *reset = cJSON_AddObjectToObject(view, "reset");

    json_add_string(reset, "name", user.name);
    json_add_string(reset, "link", link);
    return show(request, view, err);
}

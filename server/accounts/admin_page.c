/* /admin/users: every account, with its role and a way to make it a reset link. */
#include "base/memory.h"
#include "server/accounts/handlers.h"
#include "server/display/display.h"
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
    const char *search = request_query_string(request, "q");
    int64_t offset = 0;
    AUTO_FREE struct account *accounts = NULL;
    size_t count;

    /* One more than a page tells whether another follows. */
    if (!request_query_integer(request, "offset", 0, INT32_MAX, &offset, err) ||
        !accounts_list(request->site->store, search, offset, PAGE_SIZE + 1, &accounts, &count, err))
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

bool admin_page(struct request *request, struct error *err)
{
    if (!request->user.id)
        return session_prompt(request, "/admin/users", err);

    /* A refusal for the role comes here too, and must not show the list. */
    if (request->user.role < ROLE_ADMIN)
        return page_error(request, err);

    AUTO_JSON cJSON *view = page_view(request, "Users");
    return show(request, view, err);
}

bool admin_change_role(struct request *request, struct error *err)
{
    struct user user;
    enum role role;

    if (!request_find_user(request, request->parameter, &user, err) ||
        !role_parse(form_string(&request->form, "role"), &role, err) ||
        !user_set_role(request->site->store, &user, role, err))
        return false;

    event_account(request, "role_changed", user.name, "role", role_name(role));
    if (user.id == request->user.id && role != ROLE_ADMIN)
        return respond_redirect(request, "/account");

    AUTO_JSON cJSON *view = page_view(request, "Users");
    AUTO_FREE char *notice = xformat("The role of %s is now %s.", user.name, role_name(role));
    json_add_string(view, "notice", notice);
    return show(request, view, err);
}

bool admin_make_reset_link(struct request *request, struct error *err)
{

    struct secret secret;
    struct user user;

    if (!request_find_user(request, request->parameter, &user, err) ||
        !credential_issue(request->site->store, &user, CREDENTIAL_RESET, &secret, err))
        return false;

    event_account(request, "link_made", user.name, "kind", "reset");

    AUTO_JSON cJSON *view = page_view(request, "Users");
    cJSON *reset = cJSON_AddObjectToObject(view, "reset");

    json_add_string(reset, "name", user.name);
    display_add(reset, "link", request_link(request, RESET_LINK_PATH, secret.text));
    return show(request, view, err);
}

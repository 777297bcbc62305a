/* `judge user ...`: accounts, straight in the data folder, whether or not a server is running. The
 * secret is all that goes to standard output, so that it can be piped. */

#include "base/memory.h"
#include "cli/command/commands.h"
#include "cli/hosting/config.h"
#include "cli/terminal/terminal.h"
#include "server/server.h"
#include "server/store/accounts.h"

static bool open_store(const struct invocation *invocation, struct store **out, struct error *err)
{
    AUTO_FREE char *folder = config_data_folder(invocation);
    return store_open(folder, out, err);
}

bool command_user_add(struct invocation *invocation, struct error *err)
{
    AUTO_STORE struct store *store = NULL;
    struct secret token;
    enum role role;

    if (!role_parse(option_value(invocation, OPTION_ROLE, "student"), &role, err) ||
        !open_store(invocation, &store, err) ||
        !user_create(store, invocation->operand, role, &token, err))
        return false;

    print_note("Added the %s %s. This API token will not be shown again:", role_name(role),
               invocation->operand);
    print(STYLE_PLAIN, "%s\n", token.text);
    return true;
}

static bool issue(struct store *store, const char *name, enum credential kind, struct secret *out,
                  struct error *err)
{
    struct user user;

    if (!user_find(store, name, &user, err))
        return false;
    if (!user.id)
        return fail_input(err,
                          "there is no user %s: `judge user add` makes one, and --data names "
                          "another data folder",
                          name);

    return credential_issue(store, &user, kind, out, err);
}

bool command_user_token(struct invocation *invocation, struct error *err)
{
    AUTO_STORE struct store *store = NULL;
    struct secret token;

    if (!open_store(invocation, &store, err) ||
        !issue(store, invocation->operand, CREDENTIAL_TOKEN, &token, err))
        return false;

    print(STYLE_PLAIN, "%s\n", token.text);
    return true;
}

static bool print_link(struct invocation *invocation, enum credential kind, const char *path,
                       struct error *err)
{
    AUTO_STORE struct store *store = NULL;
    AUTO_FREE char *url = NULL;
    struct secret link;

    if (!open_store(invocation, &store, err) || !store_get_url(store, &url, err) ||
        !issue(store, invocation->operand, kind, &link, err))
        return false;

    print(STYLE_PLAIN, "%s%s%s\n", url ? url : "http://" DEFAULT_LISTEN, path, link.text);
    return true;
}

bool command_user_link(struct invocation *invocation, struct error *err)
{
    return print_link(invocation, CREDENTIAL_LINK, SIGN_IN_LINK_PATH, err);
}

bool command_user_reset(struct invocation *invocation, struct error *err)
{
    return print_link(invocation, CREDENTIAL_RESET, RESET_LINK_PATH, err);
}

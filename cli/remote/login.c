/* `judge login`, `logout` and `whoami`: the token that the command line keeps. */
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/remote/client.h"
#include "cli/remote/saved_login.h"
#include "cli/terminal/prompt.h"
#include "cli/terminal/terminal.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t"
#define LABEL_HOST_LIMIT 24

static bool read_token(char **out, struct error *err)
{
    AUTO_FREE char *line = NULL;

    if (!prompt_line("API token: ", PROMPT_HIDDEN, &line, err))
        return false;

    const char *start = line + strspn(line, BLANKS);
    if (!start[0])
        return fail_input(err, "no API token was given on standard input; to sign in by password, "
                               "use a terminal or --user NAME");

    *out = xstrndup(start, strcspn(start, BLANKS));
    return true;
}

/* The name to sign in by password with; empty to use a token. */
static bool choose_name(const struct invocation *invocation, char **out, struct error *err)
{
    const char *given = option_value(invocation, OPTION_USER, "");
    bool wants_token = option_given(invocation, OPTION_WITH_TOKEN);
    AUTO_FREE char *line = NULL;

    if (given[0] && wants_token)
        return fail_input(err, "--user signs in by password, so it cannot go with --with-token");

    bool asks = !given[0] && !wants_token && isatty(STDIN_FILENO);
    if (asks && !prompt_line("Name (or Enter, to use an API token): ", PROMPT_SHOWN, &line, err))
        return false;

    *out = string_trim(asks ? line : given, BLANKS);
    return true;
}

/* Trades the user's password for a new token. */
static bool create_token(struct client *client, const char *name, char **out, struct error *err)
{
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    AUTO_JSON cJSON *answer = NULL;
    AUTO_FREE char *password = NULL;
    char host[HOST_NAME_MAX + 1] = "";

    if (!client_is_private(client))
        print_warning("warning: %s is not HTTPS, so the password travels unencrypted",
                      client->server);
    if (!prompt_line("Password: ", PROMPT_HIDDEN, &password, err))
        return false;
    if (!password[0])
        return fail_input(err, "no password was given");

    gethostname(host, sizeof host - 1);
    AUTO_FREE char *label = xformat("judge login on %.*s", LABEL_HOST_LIMIT, host);

    json_add_string(body, "name", name);
    json_add_string(body, "password", password);
    json_add_string(body, "label", label);

    client->sends_password = true;
    if (!client_call(client, "/api/tokens", body, &answer, err))
        return false;
    if (!json_string(answer, "token", NULL))
        return fail_system(err, "%s gave no token", client->server);

    *out = xstrdup(json_string(answer, "token", ""));
    return true;
}

/* Leaves alone a token that the user supplied, which may be in use elsewhere. */
static bool revoke_if_owned(const struct saved_login *login, struct error *err)
{
    AUTO_CLIENT struct client client = {0};

    if (!login->owns_token)
        return true;
    if (!client_open_at(&client, login->server, login->token, err))
        return false;

    /* A token that the server does not know has been revoked already. */
    return client_delete(&client, "/api/tokens/current", err) || client.status == 401;
}

static void warn_of_override(void)
{
    const char *token = getenv("JUDGE_TOKEN");

    if (token && token[0])
        print_warning("warning: JUDGE_TOKEN is set, and is used in place of a saved token");
}

/* Saves the new login, and retires the token of the one that it replaces. */
static bool replace_login(struct saved_login *fresh, struct error *err)
{
    AUTO_SAVED_LOGIN struct saved_login earlier = {0};
    struct error other;

    bool had_token = saved_login_load(&earlier, &other) && earlier.token;
    bool is_same = had_token && string_equal(earlier.token, fresh->token);

    fresh->owns_token |= is_same && earlier.owns_token;
    if (!saved_login_store(fresh, err))
        return false;

    if (!is_same && !revoke_if_owned(&earlier, &other))
        print_warning("warning: the earlier login's token was not revoked: %s", other.message);
    return true;
}

static bool check_and_save(struct saved_login *fresh, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *user = NULL;
    struct error ignored;

    if (!client_open_at(&client, fresh->server, fresh->token, err))
        return false;

    bool was_just_made = fresh->owns_token;
    if (!client_call(&client, "/api/me", NULL, &user, err) || !replace_login(fresh, err)) {
        if (was_just_made)
            revoke_if_owned(fresh, &ignored);
        return false;
    }

    print(STYLE_PLAIN, "Signed in to %s as %s.\n", fresh->server, json_string(user, "name", ""));
    warn_of_override();
    return true;
}

bool command_login(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_SAVED_LOGIN struct saved_login fresh = {0};
    AUTO_FREE char *name = NULL;

    if (!client_open_anonymous(&client, invocation, err) || !client_need_server(&client, err))
        return false;
    if (isatty(STDIN_FILENO))
        print_note("Signing in to %s", client.server);
    if (!choose_name(invocation, &name, err))
        return false;

    fresh.server = xstrdup(client.server);
    fresh.owns_token = name[0];

    bool has_token =
        name[0] ? create_token(&client, name, &fresh.token, err) : read_token(&fresh.token, err);
    return has_token && check_and_save(&fresh, err);
}

bool command_logout(struct invocation *invocation, struct error *err)
{
    AUTO_SAVED_LOGIN struct saved_login saved = {0};

    (void)invocation;
    if (!saved_login_load(&saved, err))
        return false;

    warn_of_override();
    if (!saved.token) {
        print(STYLE_PLAIN, "No token is saved.\n");
        return true;
    }

    /* First, so that a shared machine keeps no token even if the server is away. */
    if (!saved_login_store(&(struct saved_login){.server = saved.server}, err))
        return false;
    if (!revoke_if_owned(&saved, err))
        return fail_within(err, "signed out here, but the token works until you revoke it on the "
                                "web site");

    print(STYLE_PLAIN, "Signed out of %s. %s\n", saved.server,
          saved.owns_token ? "The token is revoked."
                           : "The token is forgotten here, and still works elsewhere.");
    return true;
}

bool command_whoami(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *user = NULL;

    if (!client_open(&client, invocation, err) ||
        !client_call(&client, "/api/me", NULL, &user, err))
        return false;

    if (option_given(invocation, OPTION_JSON)) {
        json_add_string(user, "server", client.server);
        print_json(user);
    } else {
        print(STYLE_BOLD, "%s", json_string(user, "name", ""));
        print(STYLE_PLAIN, " (%s) on %s\n", json_string(user, "role", ""), client.server);
    }
    return true;
}

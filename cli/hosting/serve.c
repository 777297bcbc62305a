/* `judge serve`: runs the server until SIGINT or SIGTERM, and welcomes its first start. */
#include "base/memory.h"
#include "cli/command/commands.h"
#include "cli/hosting/config.h"
#include "cli/hosting/fleet.h"
#include "cli/remote/saved_login.h"
#include "cli/terminal/terminal.h"
#include "server/http/gate.h"
#include "server/server.h"
#include "server/store/accounts.h"

#define FIRST_ACCOUNT "admin"
#define QUOTA_LIMIT 1000000

static void offer_token(const char *url, const char *token)
{
    AUTO_FREE char *path = saved_login_path();
    AUTO_SAVED_LOGIN struct saved_login saved = {0};
    struct error err;

    if (!saved_login_load(&saved, &err) || saved.token) {
        print(STYLE_PLAIN, "%s already holds a token, and was left as it is. To replace it:\n",
              path);
        print(STYLE_PLAIN, "  judge user token " FIRST_ACCOUNT " | judge login --server %s\n", url);
    } else if (saved_login_store(&(struct saved_login){(char *)url, (char *)token}, &err)) {
        print(STYLE_PLAIN, "Its token is saved in %s, so `judge submit FILE` works here.\n", path);
    } else {
        print_warning("warning: %s; `judge user token " FIRST_ACCOUNT "` makes a token",
                      err.message);
    }
}

static bool create_first_account(const struct server *server, struct error *err)
{
    struct store *store = server_site(server)->store;
    struct secret token;
    struct secret link;
    struct user admin;

    if (!user_find(store, FIRST_ACCOUNT, &admin, err))
        return false;
    if (admin.id)
        return true;

    if (!user_create(store, FIRST_ACCOUNT, ROLE_ADMIN, &token, err))
        return false;
    if (log_is_collected()) {
        print(STYLE_PLAIN,
              "Created the account " FIRST_ACCOUNT ". For a link that signs it in, run "
              "`judge user link " FIRST_ACCOUNT "` on this data folder.\n");
        return true;
    }

    if (!user_find(store, FIRST_ACCOUNT, &admin, err) ||
        !credential_issue(store, &admin, CREDENTIAL_LINK, &link, err))
        return false;

    print(STYLE_PLAIN, "Created the account " FIRST_ACCOUNT ". This link signs it in, once:\n");
    print(STYLE_BOLD, "  %s" SIGN_IN_LINK_PATH "%s\n", server_url(server), link.text);
    offer_token(server_url(server), token.text);
    return true;
}

static const char *const sign_up_notes[] = {
    [SIGN_UP_LOCAL] = "open to browsers on this machine only (see --sign-up)",
    [SIGN_UP_OPEN] = "open to anyone who can reach the server",
    [SIGN_UP_CODE] = "open to those with the join code",
    [SIGN_UP_CLOSED] = "closed (--join-code CODE or --sign-up open opens it)",
};

static void announce_devices(const struct server *server, const struct fleet_settings *fleet)
{
    struct queue *queue = server_site(server)->queue;
    const char *fallback = queue_device(queue)->fallback;
    struct offered_device offered;

    if (fallback[0])
        print(STYLE_NOTICE, "No GPU is used: %s\n", fallback);
    for (size_t i = 0; queue_offered_device(queue, i, &offered); i++) {
        if (offered.workers > 0)
            print(STYLE_PLAIN, "Grading on %s\n",
                  offered.device->kind == DEVICE_CPU
                      ? "the CPU emulator, which ranks by modelled cycles"
                      : offered.device->name);
    }
    if (fleet->broker.url)
        print(STYLE_PLAIN, "Other machines can grade with `judge worker --nats URL`\n");
}

static bool announce(const struct server *server, const struct server_settings *settings,
                     struct error *err)
{
    print(STYLE_PLAIN, "Data is kept in %s\n", settings->data_folder);
    announce_devices(server, &settings->fleet);
    print(STYLE_PLAIN, "Sign-up is %s\n", sign_up_notes[server_site(server)->gate->policy.sign_up]);

    if (!create_first_account(server, err))
        return false;

    log_message(LEVEL_INFO, "started", "judge " JUDGE_VERSION " at %s", server_url(server));
    print(STYLE_GOOD, "Listening on %s\n", server_url(server));
    fflush(stdout);
    return true;
}

static bool read_policy(const struct invocation *invocation, struct account_policy *policy,
                        struct error *err)
{
    const struct option_values *proxies = &invocation->options[OPTION_TRUSTED_PROXY];

    for (size_t i = 0; i < proxies->count; i++) {
        if (!policy_trust_proxy(policy, proxies->items[i], err))
            return false;
    }
    return policy_set_user_header(policy, option_value(invocation, OPTION_USER_HEADER, NULL),
                                  err) &&
           policy_set_sign_up(policy, option_value(invocation, OPTION_SIGN_UP, NULL),
                              option_value(invocation, OPTION_JOIN_CODE, NULL), err);
}

static bool read_limit(const struct invocation *invocation, enum option option, int *limit,
                       struct error *err)
{
    const char *typed = option_value(invocation, option, NULL);
    int64_t number = *limit;

    if (typed && !string_to_integer(typed, 0, QUOTA_LIMIT, &number))
        return fail_input(err,
                          "--%s takes a whole number up to %d, or 0 for no limit, not \"%.40s\"",
                          option_spec(option)->name, QUOTA_LIMIT, typed);
    *limit = (int)number;
    return true;
}

bool command_serve(struct invocation *invocation, struct error *err)
{
    struct server_settings settings = {.quota = DEFAULT_QUOTA};
    struct server *server;
    int stop_event;

    if (!fleet_read_settings(invocation, &settings.fleet, err) ||
        !read_limit(invocation, OPTION_USER_QUEUE, &settings.quota.unfinished, err) ||
        !read_limit(invocation, OPTION_USER_HOURLY, &settings.quota.hourly, err) ||
        !log_set_format(option_value(invocation, OPTION_LOG_FORMAT, "text"), err) ||
        !read_policy(invocation, &settings.accounts, err))
        return false;

    AUTO_FREE char *data_folder = config_data_folder(invocation);
    settings.data_folder = data_folder;
    settings.listen = option_value(invocation, OPTION_LISTEN, DEFAULT_LISTEN);
    settings.tls_certificate = option_value(invocation, OPTION_TLS_CERT, NULL);
    settings.tls_key = option_value(invocation, OPTION_TLS_KEY, NULL);
    settings.problem_folders = (const char *const *)invocation->options[OPTION_PROBLEMS].items;
    settings.problem_folder_count = invocation->options[OPTION_PROBLEMS].count;

    if (!fleet_catch_signals(&stop_event, err) || !server_create(&settings, &server, err))
        return false;

    bool served = announce(server, &settings, err) && server_run(server, stop_event, err);
    server_destroy(server);
    if (served)
        log_message(LEVEL_INFO, "stopped", "on a signal");
    return served;
}

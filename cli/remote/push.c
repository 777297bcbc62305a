/* `judge problem push` and `judge problem withdraw`. */
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/remote/follow.h"
#include "cli/terminal/check_report.h"
#include "cli/terminal/interrupt.h"
#include "cli/terminal/terminal.h"
#include "runner/problem/problem.h"
#include "server/store/revisions.h"

static bool await_check(struct client *client, const struct invocation *invocation,
                        cJSON **revision, struct error *err)
{
    double id = json_number(*revision, "id", 0);
    AUTO_FREE char *path = xformat("/api/revisions/%.0f?wait=30", id);
    AUTO_FREE char *advice = xformat(
        "Stopped waiting. The check goes on: see %s/manage/revisions/%.0f", client->server, id);
    bool following = true;

    interrupt_explain(advice, option_given(invocation, OPTION_JSON));
    while (following && !json_string_is(*revision, "status", "passed") &&
           !json_string_is(*revision, "status", "refused")) {
        status_show("The server is checking it");
        following = follow_fetch(client, path, revision, err);
    }

    interrupt_forget();
    status_clear();
    return following;
}

/* The version that the server offers now; NULL if it has no such problem. */
static bool read_version(struct client *client, const char *id, char **out, struct error *err)
{
    AUTO_JSON cJSON *library = NULL;
    const cJSON *entry;

    if (!client_call(client, "/api/library", NULL, &library, err))
        return false;

    cJSON_ArrayForEach (entry, json_member(library, "problems")) {
        const char *version = json_string(json_member(entry, "offered"), "version", NULL);

        if (version && json_string_is(entry, "id", id)) {
            *out = xstrdup(version);
            break;
        }
    }
    return true;
}

static void print_outcome(const struct client *client, const struct invocation *invocation,
                          const cJSON *revision, const char *earlier)
{
    const char *id = json_string(revision, "problem", "");
    const char *version = json_string(revision, "version", "");
    AUTO_FREE char *words = xformat("rejudge -p %s", id);
    AUTO_FREE char *command = follow_command(client, invocation, words);
    AUTO_RESULT struct result *result = NULL;
    struct error unchecked;

    if (result_from_json(json_member(revision, "result"), &result, &unchecked))
        check_report_print(result, CHECKED_FILE_NAME);
    if (json_string_is(revision, "status", "refused")) {
        print(STYLE_BAD, "\nRefused. Nothing has changed for students.\n");
        return;
    }
    if (!json_is_true(revision, "offered")) {
        print(STYLE_NOTICE, "\nIt passed, but has been replaced or withdrawn since.\n");
        return;
    }

    print(STYLE_GOOD, "\nOn offer, as version %s: %s/problems/%s\n", version, client->server, id);
    if (earlier && string_equal(earlier, version))
        print(STYLE_PLAIN, "Grading is as before, so the leaderboard stays.\n");
    else if (earlier)
        print(STYLE_PLAIN,
              "Grading has changed, so the leaderboard starts afresh.\n"
              "`%s` grades the earlier submissions again.\n",
              command);
}

bool command_problem_push(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *revision = NULL;
    AUTO_FREE char *earlier = NULL;
    struct problem *problem;

    if (!client_open(&client, invocation, NULL, err) || !client_need_server(&client, err) ||
        !problem_load(invocation->operand, &problem, err))
        return false;

    AUTO_JSON cJSON *packed = problem_pack_whole(problem);
    problem_free(problem);

    if (!read_version(&client, json_string(packed, "id", ""), &earlier, err) ||
        !client_call(&client, "/api/problems", packed, &revision, err) ||
        !await_check(&client, invocation, &revision, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_json(revision);
    else
        print_outcome(&client, invocation, revision, earlier);
    invocation->status = json_string_is(revision, "status", "passed") ? EXIT_DONE : EXIT_REJECTED;
    return true;
}

bool command_problem_withdraw(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};

    if (!client_open(&client, invocation, NULL, err) || !client_need_server(&client, err))
        return false;

    AUTO_FREE char *id = client_escape(&client, invocation->operand);
    AUTO_FREE char *path = xformat("/api/problems/%s", id);

    if (!client_delete(&client, path, err))
        return false;

    print(STYLE_PLAIN, "Withdrew the pushed %s. Its submissions are kept.\n", invocation->operand);
    return true;
}

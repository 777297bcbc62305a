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

#include <inttypes.h>

/* What is shown of the server's answer, from which it borrows. */
struct pushed {
    int64_t id;
    const char *problem;
    const char *version;
    bool passed;
    bool refused;
    bool offered;
};

static struct pushed read_pushed(const cJSON *json)
{
    return (struct pushed){
        .id = json_integer(json, "id"),
        .problem = json_string(json, "problem", ""),
        .version = json_string(json, "version", ""),
        .passed = json_string_is(json, "status", revision_status_names[REVISION_PASSED]),
        .refused = json_string_is(json, "status", revision_status_names[REVISION_REFUSED]),
        .offered = json_is_true(json, "offered"),
    };
}

static bool await_check(struct client *client, const struct invocation *invocation,
                        cJSON **revision, struct error *err)
{
    struct pushed pushed = read_pushed(*revision);
    AUTO_FREE char *path = xformat("/api/revisions/%" PRId64 "?wait=30", pushed.id);
    AUTO_FREE char *advice =
        xformat("Stopped waiting. The check goes on: see %s/manage/revisions/%" PRId64,
                client->server, pushed.id);
    bool following = true;

    interrupt_explain(advice, option_given(invocation, OPTION_JSON));
    while (following && !pushed.passed && !pushed.refused) {
        status_show("The server is checking it");
        following = follow_fetch(client, path, revision, err);
        pushed = read_pushed(*revision);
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
    struct pushed pushed = read_pushed(revision);
    AUTO_FREE char *words = xformat("rejudge -p %s", pushed.problem);
    AUTO_FREE char *command = follow_command(client, invocation, words);
    AUTO_RESULT struct result *result = NULL;
    struct error unchecked;

    if (result_from_json(json_member(revision, "result"), &result, &unchecked))
        check_report_print(result, CHECKED_FILE_NAME);
    if (pushed.refused) {
        print(STYLE_BAD, "\nRefused. Nothing has changed for students.\n");
        return;
    }
    if (!pushed.offered) {
        print(STYLE_NOTICE, "\nIt passed, but has been replaced or withdrawn since.\n");
        return;
    }

    print(STYLE_GOOD, "\nOn offer, as version %s: %s/problems/%s\n", pushed.version, client->server,
          pushed.problem);
    if (earlier && string_equal(earlier, pushed.version))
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

    if (!client_open(&client, invocation, err) || !client_need_server(&client, err) ||
        !problem_load(invocation->operand, &problem, err))
        return false;

    AUTO_JSON cJSON *packed = problem_pack_whole(problem);
    AUTO_FREE char *id = xstrdup(problem_id(problem));
    problem_free(problem);

    if (!read_version(&client, id, &earlier, err) ||
        !client_call(&client, "/api/problems", packed, &revision, err) ||
        !await_check(&client, invocation, &revision, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_json(revision);
    else
        print_outcome(&client, invocation, revision, earlier);
    invocation->status = read_pushed(revision).passed ? EXIT_DONE : EXIT_REJECTED;
    return true;
}

bool command_problem_withdraw(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};

    if (!client_open(&client, invocation, err))
        return false;

    AUTO_FREE char *id = url_escape(invocation->operand);
    AUTO_FREE char *path = xformat("/api/problems/%s", id);

    if (!client_delete(&client, path, err))
        return false;

    print(STYLE_PLAIN, "Withdrew the pushed %s. Its submissions are kept.\n", invocation->operand);
    return true;
}

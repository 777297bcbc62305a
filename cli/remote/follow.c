#include "cli/remote/follow.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/terminal/interrupt.h"
#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"

#include <unistd.h>

#define POLL_SECONDS 30
#define RECONNECT_MICROSECONDS 500000

void follow_pause(void)
{
    status_show("Waiting for the server to come back");
    usleep(RECONNECT_MICROSECONDS);
}

char *follow_url(const struct client *client, const cJSON *submission)
{
    return xformat("%s/submissions/%.0f", client->server, json_number(submission, "id", 0));
}

char *follow_command(const struct client *client, const struct invocation *invocation,
                     const char *words)
{
    if (option_given(invocation, OPTION_SERVER))
        return xformat("judge %s --server %s", words, client->server);
    return xformat("judge %s", words);
}

static char *where_to_look(const struct client *client, const struct invocation *invocation,
                           const cJSON *submission)
{
    AUTO_FREE char *words = xformat("status %.0f", json_number(submission, "id", 0));
    AUTO_FREE char *command = follow_command(client, invocation, words);
    AUTO_FREE char *url = follow_url(client, submission);

    return xformat("see its result with `%s`, or at %s", command, url);
}

void follow_explain_interrupt(const struct client *client, const struct invocation *invocation,
                              const cJSON *submission)
{
    AUTO_FREE char *advice = where_to_look(client, invocation, submission);
    AUTO_FREE char *message =
        xformat("Stopped waiting. The submission is still graded: %s", advice);

    interrupt_explain(message, option_given(invocation, OPTION_JSON));
}

static bool is_done(const cJSON *submission)
{
    return json_string_is(submission, "status", "done");
}

bool follow_fetch(struct client *client, const char *path, cJSON **value, struct error *err)
{
    cJSON *newer;

    while (!client_call(client, path, NULL, &newer, err)) {
        if (err->kind != ERROR_SYSTEM && client->status != 429)
            return false;
        follow_pause();
    }

    cJSON_Delete(*value);
    *value = newer;
    return true;
}

/* Replaces the submission once the server has news of it. */
static bool await_change(struct client *client, cJSON **submission, struct error *err)
{
    AUTO_FREE char *seen = client_escape(client, json_string(*submission, "revision", ""));
    AUTO_FREE char *path = xformat("/api/submissions/%.0f?wait=%d&seen=%s",
                                   json_number(*submission, "id", 0), POLL_SECONDS, seen);

    return follow_fetch(client, path, submission, err);
}

bool follow_until_done(struct client *client, const struct invocation *invocation,
                       cJSON **submission, struct error *err)
{
    AUTO_FREE char *advice = where_to_look(client, invocation, *submission);
    bool following = true;

    follow_explain_interrupt(client, invocation, *submission);
    while (following && !is_done(*submission)) {
        AUTO_FREE char *progress = display_waiting(*submission);

        status_show(progress);
        following = await_change(client, submission, err);
    }

    interrupt_forget();
    status_clear();
    return following || fail_within(err, "the submission is stored (%s)", advice);
}

static void print_for_people(const cJSON *submission, const struct result *result,
                             const char *source)
{
    if (!result) {
        AUTO_FREE char *progress = display_waiting(submission);

        print(STYLE_NOTICE, "%s\n", progress);
        return;
    }

    AUTO_FREE char *rank = display_rank(submission);

    report_print(result, json_string(submission, "file_name", ""), source);
    if (cJSON_IsObject(json_member(submission, "run"))) {
        struct sizes run = sizes_from_json(json_member(submission, "run"));
        AUTO_FREE char *sizes = display_sizes(&run);

        print(STYLE_NOTICE, "This was a run on %s: it skips most cases, and is not ranked.\n",
              sizes[0] ? sizes : "the examples");
    }
    if (rank)
        print(STYLE_BOLD, "Rank: %s\n", rank);
}

void follow_report(struct invocation *invocation, const cJSON *submission, const char *source)
{
    AUTO_RESULT struct result *result = NULL;
    struct error unfinished;

    result_from_json(json_member(submission, "result"), &result, &unfinished);
    if (option_given(invocation, OPTION_JSON))
        print_json(submission);
    else
        print_for_people(submission, result, source);

    if (is_done(submission))
        invocation->status = result ? report_exit_status(result) : EXIT_JUDGE_FAILED;
}

/* `judge submit`: sends a file, follows its progress, and reports the result. */
#include "base/clock.h"
#include "base/text.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "runner/problem/library.h"
#include "runner/source.h"
#include "server/display.h"

#include <unistd.h>

#define POLL_SECONDS 30
#define OUTAGE_SECONDS 600 /* how long a server may be away before the wait is given up */
#define RECONNECT_MICROSECONDS 500000

static bool guess_problem(struct client *client, const char *path, char **out, struct error *err)
{
    AUTO_JSON cJSON *problems = NULL;

    if (!client_call(client, "/api/problems", NULL, &problems, err))
        return false;

    AUTO_FREE const char **ids = xcalloc(cJSON_GetArraySize(problems) + 1, sizeof *ids);
    const cJSON *problem;
    size_t count = 0;
    size_t index;

    cJSON_ArrayForEach (problem, problems)
        ids[count++] = json_string(problem, "id", "");
    if (!problem_guess(path, ids, count, &index, err))
        return false;

    *out = xstrdup(ids[index]);
    return true;
}

static bool send_file(struct client *client, const struct invocation *invocation,
                      cJSON **submission, struct error *err)
{
    const char *path = invocation->operand;
    const char *problem = option_value(invocation, OPTION_PROBLEM, NULL);
    AUTO_FREE char *source = NULL;
    AUTO_FREE char *guessed = NULL;

    if (!source_read(path, &source, err) ||
        (!problem && !guess_problem(client, path, &guessed, err)))
        return false;

    AUTO_JSON cJSON *body = cJSON_CreateObject();
    json_add_string(body, "problem", problem ? problem : guessed);
    json_add_string(body, "source", source);
    display_add(body, "file_name", source_display_name(path));
    return client_call(client, "/api/submissions", body, submission, err);
}

static char *page_url(const struct client *client, const cJSON *submission)
{
    return xformat("%s/submissions/%.0f", client->server, json_number(submission, "id", 0));
}

/* Replaces the submission once the server has news of it, and outlasts a restart of the server. */
static bool await_change(struct client *client, cJSON **submission, struct error *err)
{
    AUTO_FREE char *seen = client_escape(client, json_string(*submission, "revision", ""));
    AUTO_FREE char *path = xformat("/api/submissions/%.0f?wait=%d&seen=%s",
                                   json_number(*submission, "id", 0), POLL_SECONDS, seen);
    double deadline = clock_seconds() + OUTAGE_SECONDS;
    cJSON *newer;

    while (!client_call(client, path, NULL, &newer, err)) {
        if (err->kind != ERROR_SYSTEM || clock_seconds() > deadline)
            return false;

        status_show("Waiting for the server to come back");
        usleep(RECONNECT_MICROSECONDS);
    }

    cJSON_Delete(*submission);
    *submission = newer;
    return true;
}

static bool await_result(struct client *client, cJSON **submission, struct error *err)
{
    AUTO_FREE char *url = page_url(client, *submission);

    print_note("Submitted to %s: %s", json_string(*submission, "problem", ""), url);

    while (!string_equal(json_string(*submission, "status", ""), "done")) {
        AUTO_FREE char *progress = display_progress(*submission);

        status_show(progress);
        if (!await_change(client, submission, err))
            return fail_within(err, "the submission is stored, and its result will be at %s", url);
    }

    status_clear();
    return true;
}

static void print_outcome(const cJSON *submission)
{
    AUTO_FREE char *rank = display_rank(submission);

    report_print(json_member(submission, "result"), json_string(submission, "file_name", ""));
    if (rank)
        print(STYLE_BOLD, "Rank: %s\n", rank);
}

bool command_submit(struct invocation *invocation, struct error *err)
{
    bool waits = !option_given(invocation, OPTION_NO_WAIT);
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *submission = NULL;

    if (!client_open(&client, invocation, NULL, err) ||
        !send_file(&client, invocation, &submission, err) ||
        (waits && !await_result(&client, &submission, err)))
        return false;

    AUTO_FREE char *url = page_url(&client, submission);
    if (option_given(invocation, OPTION_JSON))
        print_json(submission);
    else if (waits)
        print_outcome(submission);
    else
        print(STYLE_PLAIN, "Submitted to %s: %s\n", json_string(submission, "problem", ""), url);

    if (waits)
        invocation->status = report_exit_status(json_member(submission, "result"));
    return true;
}

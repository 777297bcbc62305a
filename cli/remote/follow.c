#include "cli/remote/follow.h"

#include "base/memory.h"
#include "cli/terminal/interrupt.h"
#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"

#include <inttypes.h>
#include <unistd.h>

#define POLL_SECONDS 30
#define RECONNECT_MICROSECONDS 500000

void follow_pause(void)
{
    status_show("Waiting for the server to come back");
    usleep(RECONNECT_MICROSECONDS);
}

bool followed_read(struct followed *followed, struct error *err)
{
    submission_state_free(&followed->state);
    return submission_state_from_json(followed->answer, &followed->state, err);
}

void followed_free(struct followed *followed)
{
    submission_state_free(&followed->state);
    cJSON_Delete(followed->answer);
}

char *follow_url(const struct client *client, const struct followed *followed)
{
    return xformat("%s/submissions/%" PRId64, client->server, followed->state.stored->id);
}

char *follow_command(const struct client *client, const struct invocation *invocation,
                     const char *words)
{
    if (option_given(invocation, OPTION_SERVER))
        return xformat("judge %s --server %s", words, client->server);
    return xformat("judge %s", words);
}

static char *where_to_look(const struct client *client, const struct invocation *invocation,
                           const struct followed *followed)
{
    AUTO_FREE char *words = xformat("status %" PRId64, followed->state.stored->id);
    AUTO_FREE char *command = follow_command(client, invocation, words);
    AUTO_FREE char *url = follow_url(client, followed);

    return xformat("see its result with `%s`, or at %s", command, url);
}

void follow_explain_interrupt(const struct client *client, const struct invocation *invocation,
                              const struct followed *followed)
{
    AUTO_FREE char *advice = where_to_look(client, invocation, followed);
    AUTO_FREE char *message =
        xformat("Stopped waiting. The submission is still graded: %s", advice);

    interrupt_explain(message, option_given(invocation, OPTION_JSON));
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
static bool await_change(struct client *client, struct followed *followed, struct error *err)
{
    AUTO_FREE char *seen = url_escape(followed->state.revision);
    AUTO_FREE char *path = xformat("/api/submissions/%" PRId64 "?wait=%d&seen=%s",
                                   followed->state.stored->id, POLL_SECONDS, seen);

    return follow_fetch(client, path, &followed->answer, err) && followed_read(followed, err);
}

bool follow_until_done(struct client *client, const struct invocation *invocation,
                       struct followed *followed, struct error *err)
{
    AUTO_FREE char *advice = where_to_look(client, invocation, followed);
    bool following = true;

    follow_explain_interrupt(client, invocation, followed);
    while (following && followed->state.stored->status != SUBMISSION_DONE) {
        AUTO_FREE char *progress = submission_describe_wait(&followed->state);

        status_show(progress);
        following = await_change(client, followed, err);
    }

    interrupt_forget();
    status_clear();
    return following || fail_within(err, "the submission is stored (%s)", advice);
}

static void print_for_people(const struct submission_state *state, const char *source)
{
    const struct submission *stored = state->stored;

    if (!stored->result) {
        AUTO_FREE char *progress = submission_describe_wait(state);

        print(STYLE_NOTICE, "%s\n", progress);
        return;
    }

    AUTO_FREE char *rank = submission_describe_rank(state);

    report_print(stored->result, stored->file_name, source);
    if (stored->run) {
        AUTO_FREE char *sizes = display_sizes(stored->run);

        print(STYLE_NOTICE, "This was a run on %s: it skips most cases, and is not ranked.\n",
              sizes[0] ? sizes : "the examples");
    }
    if (rank)
        print(STYLE_BOLD, "Rank: %s\n", rank);
}

void follow_report(struct invocation *invocation, const struct followed *followed,
                   const char *source)
{
    if (option_given(invocation, OPTION_JSON))
        print_json(followed->answer);
    else
        print_for_people(&followed->state, source);

    if (followed->state.stored->result)
        invocation->status = report_exit_status(followed->state.stored->result);
}

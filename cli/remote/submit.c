/* `judge submit`: gets a file stored exactly once, then follows it to its result. */
#include "base/clock.h"
#include "cli/command/commands.h"
#include "cli/remote/follow.h"
#include "cli/terminal/interrupt.h"
#include "cli/terminal/terminal.h"
#include "runner/core/source.h"
#include "runner/problem/description.h"
#include "server/display/display.h"

#include <sodium.h>

#define KEY_BYTES 16

/* A server that has not answered yet is more likely mistyped or off than restarting. */
#define FIRST_CONTACT_SECONDS 5
#define OUTAGE_SECONDS 600

/* As client_call, trying again for that long while the server is away. */
static bool call_patiently(struct client *client, const char *path, const cJSON *body,
                           double seconds, cJSON **out, struct error *err)
{
    double deadline = clock_seconds() + seconds;

    while (!client_call(client, path, body, out, err)) {
        /* With its own error the judge says that it is up, and has not stored the file. */
        bool may_pass = client_server_is_away(client) && !client->gave_reason;

        if (!may_pass || clock_seconds() > deadline)
            return false;
        follow_pause();
    }

    status_clear();
    return true;
}

/* Also finds out whether a judge is there, before anything is sent that it might store. */
static bool choose_problem(struct client *client, const struct invocation *invocation, char **out,
                           struct error *err)
{
    const char *named = option_value(invocation, OPTION_PROBLEM, NULL);
    AUTO_JSON cJSON *problems = NULL;

    if (!call_patiently(client, "/api/problems", NULL, FIRST_CONTACT_SECONDS, &problems, err))
        return false;

    AUTO_PROBLEM_LIST struct problem_list list = problem_list_from_json(problems);
    AUTO_FREE const char **ids = xcalloc(list.count, sizeof *ids);
    size_t index = 0;

    for (size_t i = 0; i < list.count; i++)
        ids[i] = list.items[i].id;
    if (!named && !problem_guess(invocation->operand, ids, list.count, &index, err))
        return false;

    *out = xstrdup(named ? named : ids[index]);
    return true;
}

/* The server answers a key that it has seen with the first submission, so a retry is safe. */
static void add_request_key(cJSON *body)
{
    unsigned char bytes[KEY_BYTES];
    char key[2 * KEY_BYTES + 1];

    randombytes_buf(bytes, sizeof bytes);
    json_add_string(body, "request_key", sodium_bin2hex(key, sizeof key, bytes, sizeof bytes));
}

/* `*source` is the caller's to free, also after a failure. */
static bool send_file(struct client *client, const struct invocation *invocation, char **source,
                      cJSON **submission, struct error *err)
{
    bool as_json = option_given(invocation, OPTION_JSON);
    AUTO_FREE char *problem = NULL;

    interrupt_explain("Stopped. Nothing was submitted.", as_json);
    if (!source_read(invocation->operand, source, err) ||
        !choose_problem(client, invocation, &problem, err))
        return false;

    AUTO_JSON cJSON *body = cJSON_CreateObject();
    json_add_string(body, "problem", problem);
    json_add_string(body, "source", *source);
    display_add(body, "file_name", source_display_name(invocation->operand));
    json_add_string(body, "device", option_value(invocation, OPTION_OFFERED_DEVICE, NULL));
    add_request_key(body);

    AUTO_FREE char *history = follow_command(client, invocation, "history");
    AUTO_FREE char *doubt = xformat("Stopped while sending. `%s` shows if it arrived.", history);

    interrupt_explain(doubt, as_json);
    if (call_patiently(client, "/api/submissions", body, OUTAGE_SECONDS, submission, err))
        return true;
    if (client->gave_reason)
        return false;
    return fail_within(err, "the file may not have arrived (see `%s`)", history);
}

bool command_submit(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_FOLLOWED struct followed followed = {0};
    AUTO_FREE char *source = NULL;

    if (sodium_init() < 0)
        return fail_system(err, "cannot start libsodium");
    if (!client_open(&client, invocation, err) ||
        !send_file(&client, invocation, &source, &followed.answer, err) ||
        !followed_read(&followed, err)) {
        interrupt_forget();
        return false;
    }

    const char *problem = followed.state.stored->problem;
    AUTO_FREE char *url = follow_url(&client, &followed);

    if (option_given(invocation, OPTION_NO_WAIT)) {
        interrupt_forget();
        if (option_given(invocation, OPTION_JSON))
            print_json(followed.answer);
        else
            print(STYLE_PLAIN, "Submitted to %s: %s\n", problem, url);
        return true;
    }

    follow_explain_interrupt(&client, invocation, &followed);
    print_note("Submitted to %s: %s", problem, url);
    if (!follow_until_done(&client, invocation, &followed, err))
        return false;

    follow_report(invocation, &followed, source);
    return true;
}

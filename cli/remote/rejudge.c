/* `judge rejudge`, and the commands that list, show, apply and discard rejudges. */
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/remote/follow.h"
#include "cli/terminal/interrupt.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "runner/core/verdict.h"
#include "server/display/display.h"
#include "server/display/labels.h"
#include "server/rejudging/json.h"

#include <inttypes.h>
#include <unistd.h>

#define POLL_MICROSECONDS 500000

static char *command_for(const struct client *client, const struct invocation *invocation,
                         const char *verb, const struct rejudge *rejudge)
{
    AUTO_FREE char *words = xformat("rejudge %s %" PRId64, verb, rejudge->id);

    return follow_command(client, invocation, words);
}

static bool await_end(struct client *client, const struct invocation *invocation, cJSON **answer,
                      struct error *err)
{
    struct rejudge rejudge = rejudge_from_json(*answer);
    AUTO_FREE char *path = xformat("/api/rejudges/%" PRId64, rejudge.id);
    AUTO_FREE char *command = command_for(client, invocation, "show", &rejudge);
    AUTO_FREE char *advice = xformat("Stopped waiting. The rejudge goes on: see `%s`", command);
    bool following = true;

    interrupt_explain(advice, option_given(invocation, OPTION_JSON));
    while (following && rejudge.status == REJUDGE_RUNNING) {
        AUTO_FREE char *progress = xformat("Graded %d of %d", rejudge.done, rejudge.total);

        status_show(progress);
        usleep(POLL_MICROSECONDS);
        following = follow_fetch(client, path, answer, err);
        rejudge = rejudge_from_json(*answer);
    }

    interrupt_forget();
    status_clear();
    return following;
}

/* The server gives them a page at a time. */
static bool fetch_other_changes(struct client *client, cJSON *rejudge, struct error *err)
{
    cJSON *changes = cJSON_GetObjectItemCaseSensitive(rejudge, "changes");

    for (double next = json_number(rejudge, "next", 0); next > 0;) {
        AUTO_FREE char *path =
            xformat("/api/rejudges/%.0f?offset=%.0f", json_number(rejudge, "id", 0), next);
        AUTO_JSON cJSON *page = NULL;
        const cJSON *change;

        if (!client_call(client, path, NULL, &page, err))
            return false;

        cJSON_ArrayForEach (change, json_member(page, "changes"))
            cJSON_AddItemToArray(changes, cJSON_Duplicate(change, true));
        next = json_number(page, "next", 0);
    }
    cJSON_DeleteItemFromObjectCaseSensitive(rejudge, "next");
    return true;
}

static char *describe_side(const struct rejudge_change *change, const struct change_side *side)
{
    const char *title = verdict_title(side->verdict);
    AUTO_FREE char *figure = side->has_score ? display_score(side->score) : NULL;

    if (figure && change_is_of_model(change))
        return xformat("%s, %s (%s)", title, figure, side->model);
    return figure ? xformat("%s, %s", title, figure) : xstrdup(title);
}

static void print_changes(const cJSON *changes)
{
    struct table table = {0};
    const cJSON *json;

    if (cJSON_GetArraySize(changes) == 0)
        return;

    TABLE_ADD(&table, "submission", "user", "problem", "before", "after");
    cJSON_ArrayForEach (json, changes) {
        struct rejudge_change change = change_from_json(json);
        AUTO_FREE char *before = describe_side(&change, &change.before);
        AUTO_FREE char *after = describe_side(&change, &change.after);

        TABLE_ADD(&table, number_label(change.submission).text, change.user, change.problem, before,
                  change.kind == CHANGE_FAILED ? "The same: the judge failed" : after);
    }
    table_print(&table, "  ");
}

static void print_rejudge(const struct client *client, const struct invocation *invocation,
                          const cJSON *answer)
{
    struct rejudge rejudge = rejudge_from_json(answer);
    AUTO_FREE char *show = command_for(client, invocation, "show", &rejudge);
    AUTO_FREE char *apply = command_for(client, invocation, "apply", &rejudge);
    AUTO_FREE char *discard = command_for(client, invocation, "discard", &rejudge);

    print(STYLE_BOLD, "Rejudge %" PRId64 ", of the %s %s: %s\n", rejudge.id, rejudge.kind,
          rejudge.subject, rejudge_status_names[rejudge.status]);
    print(STYLE_PLAIN, "Graded %d of %d. New verdicts: %d. New scores: %d. Judge errors: %d.\n",
          rejudge.done, rejudge.total, rejudge.verdicts, rejudge.scores, rejudge.failed);
    if (rejudge.models > 0)
        print(STYLE_NOTICE,
              "Scores that move to a new timing model: %d. Its scale is different, so before and "
              "after cannot be compared.\n",
              rejudge.models);
    print_changes(json_member(answer, "changes"));

    if (rejudge.status == REJUDGE_RUNNING)
        print(STYLE_NOTICE, "`%s --wait` follows it.\n", show);
    if (rejudge.status == REJUDGE_READY)
        print(STYLE_NOTICE, "Nothing has changed yet. Use `%s` or `%s`.\n", apply, discard);
}

/* Makes one call that gives a rejudge, and reports on that. A `path` that has "ID" in it gets the
 * operand there. */
static bool call_and_report(struct invocation *invocation, const char *path, const cJSON *body,
                            bool waits, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *rejudge = NULL;

    if (!client_open(&client, invocation, err))
        return false;

    AUTO_FREE char *id = url_escape(invocation->operand ? invocation->operand : "");
    AUTO_FREE char *whole_path = string_replace(path, "ID", id);

    if (!client_call(&client, whole_path, body, &rejudge, err) ||
        (waits && !await_end(&client, invocation, &rejudge, err)) ||
        !fetch_other_changes(&client, rejudge, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_json(rejudge);
    else
        print_rejudge(&client, invocation, rejudge);
    return true;
}

bool command_rejudge(struct invocation *invocation, struct error *err)
{
    const char *problem = option_value(invocation, OPTION_OF_PROBLEM, NULL);
    const char *user = option_value(invocation, OPTION_OF_USER, NULL);
    const char *model = option_value(invocation, OPTION_MODEL, NULL);
    AUTO_JSON cJSON *wanted = cJSON_CreateObject();
    int assignment = 0;

    if (!option_count(invocation, OPTION_OF_ASSIGNMENT, INT32_MAX, &assignment, err))
        return false;

    if (problem)
        json_add_string(wanted, "problem", problem);
    if (user)
        json_add_string(wanted, "user", user);
    if (model)
        json_add_string(wanted, "model", model);
    if (assignment)
        json_add_number(wanted, "assignment", assignment);
    if (cJSON_GetArraySize(wanted) != 1)
        return fail_input(err, "give one of --problem, --user, --assignment and --model, as in "
                               "`judge rejudge -p relu`");

    return call_and_report(invocation, "/api/rejudges", wanted,
                           !option_given(invocation, OPTION_NO_WAIT), err);
}

bool command_rejudge_show(struct invocation *invocation, struct error *err)
{
    return call_and_report(invocation, "/api/rejudges/ID", NULL,
                           option_given(invocation, OPTION_WAIT), err);
}

bool command_rejudge_apply(struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *nothing = cJSON_CreateObject();

    return call_and_report(invocation, "/api/rejudges/ID/apply", nothing, false, err);
}

bool command_rejudge_discard(struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *nothing = cJSON_CreateObject();

    return call_and_report(invocation, "/api/rejudges/ID/discard", nothing, false, err);
}

/* Says nothing if the server is of a release that cannot tell. */
static void print_due(struct client *client, const struct invocation *invocation)
{
    AUTO_JSON cJSON *outdated = NULL;
    struct error unknown;
    const cJSON *entry;

    if (!client_call(client, "/api/outdated", NULL, &outdated, &unknown))
        return;

    cJSON_ArrayForEach (entry, outdated) {
        const char *model = json_string(entry, "model", "");
        AUTO_FREE char *words = xformat("rejudge --model %s", model);
        AUTO_FREE char *command = follow_command(client, invocation, words);

        print(STYLE_NOTICE,
              "A rejudge is due. Scores of the earlier timing model %s: %.0f. `%s` starts it.\n",
              model, json_number(entry, "submissions", 0), command);
    }
}

static void print_rejudges(const cJSON *rejudges)
{
    struct table table = {0};
    const cJSON *json;

    TABLE_ADD(&table, "id", "of", "status", "graded", "started");
    cJSON_ArrayForEach (json, rejudges) {
        struct rejudge rejudge = rejudge_from_json(json);
        AUTO_FREE char *of = xformat("%s %s", rejudge.kind, rejudge.subject);
        AUTO_FREE char *graded = xformat("%d of %d", rejudge.done, rejudge.total);
        AUTO_FREE char *when = display_time(rejudge.created_at);

        TABLE_ADD(&table, number_label(rejudge.id).text, of, rejudge_status_names[rejudge.status],
                  graded, when);
    }
    table_print(&table, "");
}

bool command_rejudge_list(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *rejudges = NULL;

    if (!client_open(&client, invocation, err) ||
        !client_call(&client, "/api/rejudges", NULL, &rejudges, err))
        return false;

    if (option_given(invocation, OPTION_JSON)) {
        print_json(rejudges);
        return true;
    }

    if (cJSON_GetArraySize(rejudges) == 0)
        print(STYLE_PLAIN, "No rejudges yet.\n");
    else
        print_rejudges(rejudges);
    print_due(&client, invocation);
    return true;
}

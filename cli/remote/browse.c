/* `judge problems` and `judge leaderboard`. */
#include "cli/remote/browse.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/local/local.h"
#include "cli/remote/client.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"

#include <string.h>

/* Leaves the client with no server if the local problems are meant. */
static bool choose_source(const struct invocation *invocation, struct client *client,
                          struct error *err)
{
    if (!option_given(invocation, OPTION_PROBLEMS))
        return client_open(client, invocation, NULL, err);
    if (option_given(invocation, OPTION_SERVER))
        return fail_input(err, "--problems names local problems, so it cannot go with --server");
    return true;
}

static bool describe_local(const struct invocation *invocation, cJSON **out, struct error *err)
{
    AUTO_LIBRARY struct library *library = NULL;
    const struct problem *problem;

    if (!local_library(invocation, &library, err) ||
        !library_find(library, invocation->operand, &problem, err))
        return false;

    *out = problem_describe(problem);
    return true;
}

bool browse_problem(const struct invocation *invocation, cJSON **out, struct error *err)
{
    const char *id = invocation->operand;
    AUTO_CLIENT struct client client = {0};
    struct error not_here;

    if (!id[0] || id[0] == '.' || strchr(id, '/'))
        return fail_input(err, "\"%s\" is not a problem's id; `judge problems` lists them", id);
    if (!choose_source(invocation, &client, err))
        return false;
    if (!client.server)
        return describe_local(invocation, out, err);

    AUTO_FREE char *escaped = client_escape(&client, id);
    AUTO_FREE char *path = xformat("/api/problems/%s", escaped);
    if (client_call(&client, path, NULL, out, err))
        return true;

    if (!client_server_is_away(&client) || option_given(invocation, OPTION_SERVER) ||
        !describe_local(invocation, out, &not_here))
        return false;

    print_warning("warning: using this machine's copy of the problem: %s", err->message);
    return true;
}

static bool list_problems(const struct invocation *invocation, cJSON **out, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_LIBRARY struct library *library = NULL;

    if (!choose_source(invocation, &client, err))
        return false;
    if (client.server)
        return client_call(&client, "/api/problems", NULL, out, err);

    if (!local_library(invocation, &library, err))
        return false;

    *out = display_problems(library);
    return true;
}

static void print_problems(const cJSON *problems)
{
    struct table table = {0};
    const cJSON *problem;

    TABLE_ADD(&table, "id", "title", "difficulty", "tags");
    cJSON_ArrayForEach (problem, problems) {
        AUTO_TEXT struct text tags = {0};
        const cJSON *tag;

        cJSON_ArrayForEach (tag, json_member(problem, "tags")) {
            if (cJSON_IsString(tag))
                text_format(&tags, "%s%s", tags.length ? ", " : "", tag->valuestring);
        }
        TABLE_ADD(&table, json_string(problem, "id", ""), json_string(problem, "title", ""),
                  json_string(problem, "difficulty", ""), text_string(&tags));
    }
    table_print(&table, "");
}

bool command_problems(struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *problems = NULL;

    if (!list_problems(invocation, &problems, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_json(problems);
    else
        print_problems(problems);
    return true;
}

static void print_entry_table(const cJSON *board)
{
    struct table table = {0};
    const cJSON *entry;

    TABLE_ADD(&table, "rank", "user", "time", "submission");
    cJSON_ArrayForEach (entry, json_member(board, "entries")) {
        const char *user = json_string(entry, "user", NULL);
        AUTO_FREE char *rank = xformat("%.0f", json_number(entry, "rank", 0));
        AUTO_FREE char *time = display_score_json(json_member(entry, "score"));
        AUTO_FREE char *id = xformat("%.0f", json_number(entry, "submission", 0));

        TABLE_ADD(&table, rank, user ? user : "(anonymous)", time, user ? id : "",
                  display_beats_par(board, entry) ? "beats par" : "");
    }
    table_print(&table, "");
}

static void print_entries(const cJSON *board)
{
    double total = json_number(board, "total", 0);
    int shown = cJSON_GetArraySize(json_member(board, "entries"));

    if (json_string_is(board, "privacy", "hidden"))
        print(STYLE_PLAIN, "An assignment keeps this leaderboard hidden.\n");
    else if (shown == 0)
        print(STYLE_PLAIN, "No accepted solutions yet.\n");
    else
        print_entry_table(board);

    if (total > shown)
        print(STYLE_FAINT, "and %.0f more\n", total - shown);
}

/* A server of an earlier release lists only "versions". */
static void print_other_boards(const cJSON *board)
{
    const cJSON *boards = json_member(board, "boards");
    const cJSON *others = boards ? boards : json_member(board, "versions");
    const cJSON *other;

    cJSON_ArrayForEach (other, others) {
        const char *version = json_string(other, "version", "");
        const char *model = json_string(other, "model", "");
        bool same_model = string_equal(model, json_string(board, "model", ""));
        bool is_current = json_string_is(board, "current_version", version);

        if (same_model && json_string_is(board, "version", version))
            continue;

        print(STYLE_FAINT, "There is also a board for");
        if (same_model || !is_current)
            print(STYLE_FAINT, " --problem-version %s", version);
        if (model[0] && cJSON_GetArraySize(json_member(board, "earlier_models")) > 0)
            print(STYLE_FAINT, " --model %s", model);
        print(STYLE_PLAIN, "\n");
    }
}

static void print_board(const cJSON *board)
{
    const char *shown = json_string(board, "device", "");
    const cJSON *device;

    print(STYLE_BOLD, "%s on %s\n", json_string(board, "problem", ""), shown);
    if (cJSON_GetArraySize(json_member(board, "earlier_models")) > 0)
        print(STYLE_PLAIN, "Timing model: %s\n", json_string(board, "model", ""));
    if (cJSON_IsObject(json_member(board, "par"))) {
        AUTO_FREE char *par = display_score_json(json_member(board, "par"));

        print(STYLE_PLAIN, "Par, the mark to beat: %s\n", par);
    }
    print_entries(board);
    if (json_is_true(board, "rejudge_due"))
        print(STYLE_NOTICE,
              "The timing model has changed, so a rejudge is due. The staff start one with "
              "`judge rejudge -p %s`.\n",
              json_string(board, "problem", ""));

    cJSON_ArrayForEach (device, json_member(board, "devices")) {
        if (cJSON_IsString(device) && !string_equal(device->valuestring, shown))
            print(STYLE_FAINT, "There is also a board for --device \"%s\"\n", device->valuestring);
    }
    print_other_boards(board);
}

bool command_leaderboard(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *board = NULL;

    if (!client_open(&client, invocation, NULL, err) || !client_need_server(&client, err))
        return false;

    AUTO_FREE char *problem = client_escape(&client, invocation->operand);
    AUTO_FREE char *device = client_escape(&client, option_value(invocation, OPTION_BOARD, ""));
    AUTO_FREE char *version = client_escape(&client, option_value(invocation, OPTION_VERSION, ""));
    AUTO_FREE char *model = client_escape(&client, option_value(invocation, OPTION_MODEL, ""));
    AUTO_FREE char *path = xformat("/api/problems/%s/leaderboard?device=%s&version=%s&model=%s",
                                   problem, device, version, model);

    if (!client_call(&client, path, NULL, &board, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_json(board);
    else
        print_board(board);
    return true;
}

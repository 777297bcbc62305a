/* `judge problems`, and finding a problem for `judge show` and `judge start`. */
#include "cli/remote/browse.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/local/local.h"
#include "cli/remote/client.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "runner/problem/description.h"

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

    AUTO_DESCRIPTION struct description description = problem_describe(problem);
    *out = description_to_json(&description);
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

    *out = library_list_json(library);
    return true;
}

static void print_problems(const cJSON *json)
{
    AUTO_PROBLEM_LIST struct problem_list list = problem_list_from_json(json);
    struct table table = {0};

    TABLE_ADD(&table, "id", "title", "difficulty", "tags");
    for (size_t i = 0; i < list.count; i++) {
        const struct problem_summary *problem = &list.items[i];
        AUTO_FREE char *tags =
            string_join((const char *const *)problem->tags, problem->tag_count, ", ");

        TABLE_ADD(&table, problem->id, problem->title, problem->difficulty, tags);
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

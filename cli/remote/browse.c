/* `judge problems`, `show` and `start`: the server's problems, or else this machine's. */
#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/command/invocation.h"
#include "cli/command/output.h"
#include "cli/local/local.h"
#include "cli/remote/client.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "runner/problem/description.h"
#include "server/display/display.h"

#include <string.h>

/* Leaves the client with no server if the local problems are meant. */
static bool choose_source(const struct invocation *invocation, struct client *client,
                          struct error *err)
{
    if (!option_given(invocation, OPTION_PROBLEMS))
        return client_open(client, invocation, err);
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

/* The problem that the operand names, as the API gives it. If the usual server is away, a
 * local problem of that id stands in, with a warning. */
static bool browse_problem(const struct invocation *invocation, cJSON **out, struct error *err)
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

    AUTO_FREE char *escaped = url_escape(id);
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

static void print_with_code_spans(const char *line)
{
    for (;;) {
        const char *open = strchr(line, '`');
        const char *close = open ? strchr(open + 1, '`') : NULL;

        if (!close)
            break;

        print(STYLE_PLAIN, "%.*s", (int)(open - line), line);
        print(STYLE_CODE, "%.*s", (int)(close + 1 - open), open);
        line = close + 1;
    }
    print(STYLE_PLAIN, "%s\n", line);
}

/* Markdown reads well as it is, so it is only coloured. */
static void print_statement(const char *markdown)
{
    AUTO_FREE char *copy = string_replace(markdown, "\r\n", "\n");
    bool in_code = false;

    for (char *rest = copy; rest && rest[0];) {
        const char *line = strsep(&rest, "\n");

        if (string_starts_with(line, "```"))
            in_code = !in_code;
        else if (in_code)
            print(STYLE_CODE, "  %s\n", line);
        else if (line[0] == '#')
            print(STYLE_BOLD, "%s\n", line);
        else
            print_with_code_spans(line);
    }
}

static void print_title(const struct problem_summary *problem)
{
    print(STYLE_BOLD, "%s", problem->title);
    print(STYLE_FAINT, " (%s)", problem->id);
    if (problem->difficulty)
        print(STYLE_FAINT, ", %s", problem->difficulty);
    for (size_t i = 0; i < problem->tag_count; i++)
        print(STYLE_FAINT, ", %s", problem->tags[i]);
    print(STYLE_PLAIN, "\n\n");
}

static void print_example(const struct example *example)
{
    AUTO_FREE char *sizes = display_sizes(&example->sizes);

    print(STYLE_BOLD, "\nExample input:\n");
    print_indented(sizes);

    for (size_t i = 0; i < example->input_count; i++) {
        const struct example_input *input = &example->inputs[i];
        AUTO_FREE char *values = display_values(input->values, input->value_count);

        print(STYLE_PLAIN, "  %s = %s\n", input->name, values);
    }
}

static void print_ranked(const char *device, const struct ranked_sizes *ranked)
{
    for (size_t i = 0; i < ranked->count; i++) {
        AUTO_FREE char *sizes = display_sizes(&ranked->items[i]);

        print(STYLE_PLAIN, "  Ranked on %s at %s\n", device, sizes);
    }
}

static void print_problem(const cJSON *json)
{
    AUTO_DESCRIPTION struct description problem = description_from_json(json);

    print_title(&problem.summary);
    print_statement(problem.statement);

    print(STYLE_BOLD, "\nSignature:\n");
    print(STYLE_CODE, "  %s\n", problem.signature);
    for (size_t i = 0; i < problem.example_count; i++)
        print_example(&problem.examples[i]);

    print(STYLE_BOLD, "\nGrading:\n");
    print(STYLE_PLAIN, "  Tolerance: atol = %s, rtol = %s\n", problem.atol, problem.rtol);
    print(STYLE_PLAIN, "  Time limit: %g s a call\n", problem.time_limit);
    print_ranked("a GPU", &problem.ranked[DEVICE_GPU]);
    print_ranked("the emulator", &problem.ranked[DEVICE_CPU]);
}

bool command_show(struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *problem = NULL;

    if (!browse_problem(invocation, &problem, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_json(problem);
    else
        print_problem(problem);
    return true;
}

static void print_next_step(const char *id, const char *path)
{
    const char *quote = strpbrk(path, " ()&;*?") ? "'" : "";
    struct error unnamed;
    size_t index;

    print(STYLE_PLAIN, "Wrote %s. Fill it in, then: judge test %s%s%s", path, quote, path, quote);
    if (!problem_guess(path, &id, 1, &index, &unnamed))
        print(STYLE_PLAIN, " -p %s", id);
    print(STYLE_PLAIN, "\n");
}

bool command_start(struct invocation *invocation, struct error *err)
{
    const char *id = invocation->operand;
    AUTO_JSON cJSON *problem = NULL;

    if (!browse_problem(invocation, &problem, err))
        return false;

    /* Named from what was typed, so that a server cannot choose where to write. */
    AUTO_FREE char *usual = xformat("%s.cu", id);
    AUTO_FREE char *path = output_choose(option_value(invocation, OPTION_STARTER, NULL), usual);
    AUTO_DESCRIPTION struct description description = description_from_json(problem);

    if (!description.starter[0])
        return fail_system(err, "the server gave no starter code for %s", id);
    if (!output_create(path, description.starter,
                       "and was left as it is; choose another name with -o", err))
        return false;

    if (option_given(invocation, OPTION_JSON)) {
        AUTO_JSON cJSON *written = cJSON_CreateObject();

        json_add_string(written, "problem", id);
        json_add_string(written, "file", path);
        print_json(written);
    } else {
        print_next_step(id, path);
    }
    return true;
}

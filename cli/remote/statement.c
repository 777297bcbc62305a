/* `judge show` and `judge start`: what a student is given of a problem. */
#include "base/file.h"
#include "base/memory.h"
#include "cli/command/commands.h"
#include "cli/command/output.h"
#include "cli/remote/browse.h"
#include "cli/terminal/terminal.h"
#include "runner/problem/description.h"
#include "server/display/display.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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

/* O_EXCL also refuses a link, even one that leads nowhere. */
static bool create_file(const char *path, const char *contents, struct error *err)
{
    AUTO_CLOSE int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (descriptor < 0 && errno == EEXIST)
        return fail_input(err, "%s exists, and was left as it is; choose another name with -o",
                          path);
    if (descriptor < 0)
        return fail_input(err, "cannot write %s: %s", path, strerror(errno));
    if (descriptor_write(descriptor, contents, strlen(contents)))
        return true;

    error_set_errno(err, "cannot write %s", path);
    unlink(path);
    return false;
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
    if (!create_file(path, description.starter, err))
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

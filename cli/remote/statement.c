/* `judge show` and `judge start`: what a student is given of a problem. */
#include "base/file.h"
#include "base/memory.h"
#include "cli/command/commands.h"
#include "cli/command/output.h"
#include "cli/remote/browse.h"
#include "cli/terminal/terminal.h"
#include "runner/problem/library.h"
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

static void print_title(const cJSON *problem)
{
    const char *difficulty = json_string(problem, "difficulty", NULL);
    const cJSON *tag;

    print(STYLE_BOLD, "%s", json_string(problem, "title", ""));
    print(STYLE_FAINT, " (%s)", json_string(problem, "id", ""));
    if (difficulty)
        print(STYLE_FAINT, ", %s", difficulty);

    cJSON_ArrayForEach (tag, json_member(problem, "tags")) {
        if (cJSON_IsString(tag))
            print(STYLE_FAINT, ", %s", tag->valuestring);
    }
    print(STYLE_PLAIN, "\n\n");
}

static void print_example(const cJSON *example)
{
    struct sizes scalars = sizes_from_json(json_member(example, "sizes"));
    AUTO_FREE char *sizes = display_sizes(&scalars);
    const cJSON *input;

    print(STYLE_BOLD, "\nExample input:\n");
    print_indented(sizes);

    cJSON_ArrayForEach (input, json_member(example, "inputs")) {
        AUTO_FREE char *values = display_values(input);

        print(STYLE_PLAIN, "  %s = %s\n", input->string ? input->string : "", values);
    }
}

static void print_ranked(const char *device, const cJSON *list)
{
    const cJSON *ranked;

    cJSON_ArrayForEach (ranked, list) {
        struct sizes sizes = sizes_from_json(ranked);
        AUTO_FREE char *text = display_sizes(&sizes);

        print(STYLE_PLAIN, "  Ranked on %s at %s\n", device, text);
    }
}

static void print_problem(const cJSON *problem)
{
    const cJSON *tolerance = json_member(problem, "tolerance");
    const cJSON *ranked = json_member(problem, "ranked");
    const cJSON *example;

    print_title(problem);
    print_statement(json_string(problem, "statement", ""));

    print(STYLE_BOLD, "\nSignature:\n");
    print(STYLE_CODE, "  %s\n", json_string(problem, "signature", ""));

    cJSON_ArrayForEach (example, json_member(problem, "examples"))
        print_example(example);

    print(STYLE_BOLD, "\nGrading:\n");
    print(STYLE_PLAIN, "  Tolerance: atol = %s, rtol = %s\n", json_string(tolerance, "atol", "0"),
          json_string(tolerance, "rtol", "0"));
    print(STYLE_PLAIN, "  Time limit: %g s a call\n", json_number(problem, "time_limit", 0));
    print_ranked("a GPU", json_member(ranked, "gpu"));
    print_ranked("the emulator", json_member(ranked, "cpu"));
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
    const char *starter = json_string(problem, "starter", NULL);

    if (!starter)
        return fail_system(err, "the server gave no starter code for %s", id);
    if (!create_file(path, starter, err))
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

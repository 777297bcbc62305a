#include "cli/help/complete.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/help/catalogue.h"
#include "cli/local/local.h"
#include "cli/remote/client.h"
#include "cli/terminal/terminal.h"
#include "runner/problem/description.h"

#include <ctype.h>
#include <string.h>

#define SERVER_SECONDS 2 /* someone is waiting with a finger on Tab */

extern const struct embedded_file cli_files[];

/* A candidate lands on the command line unquoted, and a server chooses some of them. */
static bool is_plain_word(const char *word)
{
    for (const char *next = word; *next; next++) {
        if (!isalnum((unsigned char)*next) && !strchr("-_.", *next))
            return false;
    }
    return word[0];
}

static void offer(const char *typed, const char *word, const char *description)
{
    if (!is_plain_word(word) || !string_starts_with(word, typed))
        return;

    print(STYLE_PLAIN, "%s%s%.*s\n", word, description[0] ? "\t" : "",
          (int)strcspn(description, "\t\n"), description);
}

/* The next word of each command whose name starts with `group`, such as "" or "user ". */
static void offer_commands(const char *group, const char *typed)
{
    AUTO_FREE char *previous = xstrdup("");

    puts("words");
    for (size_t i = 0; i < catalogue_count(); i++) {
        const struct command *command = catalogue_at(i);

        if (!string_starts_with(command->name, group))
            continue;

        const char *rest = command->name + strlen(group);
        char *word = xstrndup(rest, strcspn(rest, " "));

        if (!string_equal(word, previous))
            offer(typed, word, string_equal(word, rest) ? command->summary : "");
        free(previous);
        previous = word;
    }

    if (!group[0] && typed[0] == '-') {
        offer(typed, "--help", "List the commands");
        offer(typed, "--version", "Give the release");
    }
}

static void offer_options(uint64_t allowed, const char *typed)
{
    puts("words");
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        AUTO_FREE char *word = xformat("--%s", option_spec(option)->name);

        if (option_is_in(allowed, option))
            offer(typed, word, option_spec(option)->help);
    }
}

static void offer_choices(const char *choices, const char *typed)
{
    AUTO_FREE char *copy = xstrdup(choices);

    puts("words");
    for (char *rest = copy; rest;)
        offer(typed, strsep(&rest, "|"), "");
}

static void offer_problems(const struct command *command, const struct invocation *invocation,
                           const char *typed)
{
    bool asks_server =
        option_is_in(command->options, OPTION_SERVER) && !option_given(invocation, OPTION_PROBLEMS);
    AUTO_CLIENT struct client client = {.seconds = SERVER_SECONDS};
    AUTO_LIBRARY struct library *library = NULL;
    AUTO_PROBLEM_LIST struct problem_list list = {0};
    AUTO_JSON cJSON *problems = NULL;
    struct error unshown;

    bool answered = asks_server && client_open(&client, invocation, &unshown) &&
                    client_call(&client, "/api/problems", NULL, &problems, &unshown);
    if (answered)
        list = problem_list_from_json(problems);
    else if (local_library(invocation, &library, &unshown))
        list = library_list(library);

    puts("words");
    for (size_t i = 0; i < list.count; i++)
        offer(typed, list.items[i].id, list.items[i].title);
}

/* Goes by what the help calls the value. A bare FILE is one that matches `files`. */
static void offer_value(const struct command *command, const struct invocation *invocation,
                        const char *kind, const char *files, const char *typed)
{
    if (string_equal(kind, "PROBLEM"))
        offer_problems(command, invocation, typed);
    else if (string_equal(kind, "ROLE"))
        offer_choices("student|instructor|admin", typed);
    else if (strchr(kind, '|'))
        offer_choices(kind, typed);
    else if (string_equal(kind, "DIR"))
        puts("folders");
    else if (string_equal(kind, "FILE") || string_equal(kind, "FILE..."))
        printf("files\n%s\n", files);
    else if (string_starts_with(kind, "FILE."))
        printf("files\n*%s\n", strchr(kind, '.'));
}

/* The name of the value that the option takes; NULL if it takes none, or the word is no option. */
static const char *value_of(const struct command *command, const char *word)
{
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = option_spec(option);
        const char letter[] = {'-', spec->letter, '\0'};
        AUTO_FREE char *name = xformat("--%s", spec->name);

        if (option_is_in(command->options, option) &&
            (string_equal(word, name) || (spec->letter && string_equal(word, letter))))
            return spec->value;
    }
    return NULL;
}

static void offer_argument(const struct command *command, char **arguments, const char *previous,
                           const char *typed)
{
    const char *equals = typed[0] == '-' ? strchr(typed, '=') : NULL;
    AUTO_FREE char *option = equals ? xstrndup(typed, equals - typed) : xstrdup(previous);
    const char *value = value_of(command, option);
    struct invocation invocation = {0};
    struct error unfinished;

    invocation_parse(&invocation, command->options, arguments, &unfinished);
    bool wants_operand =
        command->operand && (!invocation.operand || string_ends_with(command->operand, "..."));

    if (value)
        offer_value(command, &invocation, value, "*", equals ? equals + 1 : typed);
    else if (typed[0] != '-' && wants_operand)
        offer_value(command, &invocation, command->operand, "*.cu", typed);
    else
        offer_options(command->options | WITH(HELP), typed);

    invocation_free(&invocation);
}

/* Whether what is being typed may be a command's second word, as after "rejudge". */
static bool begins_longer_name(char **finished, const char *typed)
{
    AUTO_FREE char *start = xformat("%s %s", finished[0], typed);

    for (size_t i = 0; !finished[1] && i < catalogue_count(); i++) {
        if (string_starts_with(catalogue_at(i)->name, start))
            return true;
    }
    return false;
}

void complete_print(char **words, size_t count)
{
    if (count == 0)
        return;

    AUTO_FREE char **finished = xcalloc(count, sizeof *finished);
    memcpy(finished, words, (count - 1) * sizeof *finished);

    const char *typed = words[count - 1];
    char **rest = finished + (finished[0] && string_equal(finished[0], "help"));
    const struct command *command;
    struct error unknown;

    if (!rest[0]) {
        offer_commands("", typed);
    } else if (!begins_longer_name(rest, typed) && catalogue_find(&rest, &command, &unknown)) {
        offer_argument(command, rest, words[count - 2], typed);
    } else if (!rest[1]) {
        AUTO_FREE char *group = xformat("%s ", rest[0]);

        offer_commands(group, typed);
    }
}

bool command_completion(struct invocation *invocation, struct error *err)
{
    const char *shell = invocation->operand;

    if (!string_equal(shell, "bash") && !string_equal(shell, "zsh"))
        return fail_input(err, "there is completion for bash and zsh, not for \"%s\"", shell);

    AUTO_FREE char *name = xformat("help/judge.%s", shell);
    fputs(embedded_find(cli_files, name)->data, stdout);
    return true;
}

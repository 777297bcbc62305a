/* The one binary: finds the command, reads its options, runs it, and turns its error into an exit
 * status. */
#include "base/text.h"
#include "cli/help/catalogue.h"
#include "cli/help/complete.h"
#include "cli/help/help.h"
#include "cli/hosting/allocator.h"
#include "cli/hosting/config.h"
#include "cli/terminal/terminal.h"
#include "runner/worker/internal.h"

static bool is_help(const char *word)
{
    return string_equal(word, "--help") || string_equal(word, "-h") || string_equal(word, "help");
}

static bool check_operands(const struct command *command, const struct option_values *operands,
                           struct error *err)
{
    size_t most = !command->operand ? 0 : string_ends_with(command->operand, "...") ? SIZE_MAX : 1;

    if (command->operand && operands->count == 0)
        return fail_input(err, "%s is missing, as in `judge %s`", command->operand,
                          command->examples[0]);
    if (operands->count > most)
        return fail_input(err, "unexpected argument \"%s\" (see `judge %s --help`)",
                          operands->items[most], command->name);
    return true;
}

static bool run_command(char **words, struct invocation *invocation, struct error *err)
{
    bool wants_help = is_help(words[0]);
    const struct command *command;

    words += wants_help;
    if (!words[0] || !catalogue_find(&words, &command, err)) {
        bool wants_overview = !words[0] || (words[1] && is_help(words[1]));

        if (wants_overview)
            help_print_overview(stdout);
        return wants_overview;
    }

    bool parsed = invocation_parse(invocation, command->options | WITH(HELP), words, err);
    if (wants_help || option_given(invocation, OPTION_HELP)) {
        help_print_command(command);
        return true;
    }

    if (!parsed)
        return fail_input(err, "%s (see `judge %s --help`)", err->message, command->name);
    return check_operands(command, &invocation->operands, err) && config_apply(invocation, err) &&
           command->run(invocation, err);
}

static enum exit_status report_error(const struct invocation *invocation, const struct error *err)
{
    status_clear();
    print_warning("%s", err->message);

    if (option_given(invocation, OPTION_JSON)) {
        AUTO_JSON cJSON *json = cJSON_CreateObject();

        json_add_string(json, "error", err->message);
        print_json(json);
    }
    return err->kind == ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_JUDGE_FAILED;
}

int main(int argc, char **argv)
{
    /* Before any set-up: this runs inside sandboxes. */
    if (argc > 1 && string_equal(argv[1], "internal"))
        return internal_main(argc - 2, argv + 2);

    if (argc < 2) {
        help_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (string_equal(argv[1], COMPLETE_WORD)) {
        complete_print(argv + 2, (size_t)argc - 2);
        return EXIT_DONE;
    }
    if (string_equal(argv[1], "--version") || string_equal(argv[1], "version")) {
        puts("judge " JUDGE_VERSION);
        return EXIT_DONE;
    }

    if (string_equal(argv[1], "serve"))
        allocator_restart_without_caches(argv);

    struct invocation invocation = {0};
    struct error err;

    if (!run_command(argv + 1, &invocation, &err))
        invocation.status = report_error(&invocation, &err);
    invocation_free(&invocation);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_warning("cannot write to standard output");
        return EXIT_JUDGE_FAILED;
    }
    return invocation.status;
}
